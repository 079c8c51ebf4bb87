import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.Opcodes;

/** A class file, and the single changes that can be made to it. None changes its length. */
class Mutant implements Opcodes {
    enum Change {
        OPCODE, SIMILAR_OPCODE, OPERAND, LOCAL, CONSTANT, TARGET, ORDER, STACK_MAP, MAPPED_TYPE,
        HANDLER, LIMIT, FLAG, POOL_INDEX, POOL_TAG, DESCRIPTOR, VERSION
    }

    /** Each is an offset in the file; `starts` has one more for the end of the code. */
    private record Code(int limits, List<Integer> starts, int handlers, int stackMap) {}

    private static final int UTF8 = 1, CLASS = 7, FIELD = 9, NAME_AND_TYPE = 12;
    private static final int ILOAD_0 = 26, ALOAD_3 = 45, ISTORE_0 = 59, ASTORE_3 = 78, WIDE = 196;
    private static final int OPCODE_COUNT = 202;

    final byte[] bytes;
    private final ByteBuffer buffer;
    private final ClassReader reader;
    private final Random random;
    private final List<Integer> flags = new ArrayList<>();
    private final List<Code> codes = new ArrayList<>();

    Mutant(byte[] original, Random random) {
        this.random = random;
        bytes = original.clone();
        buffer = ByteBuffer.wrap(bytes);
        reader = new ClassReader(original);
        flags.add(reader.header);
        readMembers(readMembers(reader.header + 8 + 2 * u2(reader.header + 6)));
    }

    private int u1(int at) {
        return bytes[at] & 0xff;
    }

    private int u2(int at) {
        return buffer.getChar(at);
    }

    private void put2(int at, int value) {
        buffer.putChar(at, (char) value);
    }

    private boolean isNamed(int attribute, String name) {
        return reader.readUTF8(attribute, new char[reader.getMaxStringLength()]).equals(name);
    }

    private int readMembers(int at) {
        int count = u2(at);
        for (at += 2; count > 0; count--) {
            flags.add(at);
            int attributes = u2(at + 6);
            for (at += 8; attributes > 0; attributes--, at += 6 + buffer.getInt(at + 2)) {
                if (isNamed(at, "Code")) {
                    readCode(at + 6);
                }
            }
        }
        return at;
    }

    private void readCode(int limits) {
        int first = limits + 8, handlers = first + buffer.getInt(limits + 4), stackMap = 0;
        List<Integer> starts = new ArrayList<>();
        for (int at = first; at < handlers; at += lengthAt(at, first)) {
            starts.add(at);
        }
        starts.add(handlers);
        int at = handlers + 2 + 8 * u2(handlers), count = u2(at);
        for (at += 2; count > 0; count--, at += 6 + buffer.getInt(at + 2)) {
            stackMap = isNamed(at, "StackMapTable") ? at + 6 : stackMap;
        }
        codes.add(new Code(limits, starts, handlers, stackMap));
    }

    private int lengthAt(int at, int first) {
        int padded = 4 - (at - first) % 4, table = at + padded;
        return switch (u1(at)) {
            case TABLESWITCH ->
                padded + 16 + 4 * (buffer.getInt(table + 8) - buffer.getInt(table + 4));
            case LOOKUPSWITCH -> padded + 8 + 8 * buffer.getInt(table + 4);
            case WIDE -> u1(at + 1) == IINC ? 6 : 4;
            default -> lengthOf(u1(at));
        };
    }

    private static int lengthOf(int opcode) {
        return switch (opcode) {
            case BIPUSH, LDC, ILOAD, LLOAD, FLOAD, DLOAD, ALOAD, ISTORE, LSTORE, FSTORE, DSTORE,
                ASTORE, RET, NEWARRAY -> 2;
            case SIPUSH, IINC -> 3;
            case MULTIANEWARRAY -> 4;
            case INVOKEINTERFACE, INVOKEDYNAMIC, IFNONNULL + 1, IFNONNULL + 2 -> 5;
            case TABLESWITCH, LOOKUPSWITCH, WIDE -> 0;
            default -> branches(opcode) || usesPool(opcode) ? 3 : 1;
        };
    }

    private static boolean branches(int opcode) {
        return opcode >= IFEQ && opcode <= JSR || opcode == IFNULL || opcode == IFNONNULL;
    }

    private static boolean usesPool(int opcode) {
        return opcode == LDC + 1 || opcode == LDC + 2 || opcode >= GETSTATIC && opcode <= NEW
            || opcode == ANEWARRAY || opcode == CHECKCAST || opcode == INSTANCEOF;
    }

    private int tag(int index) {
        return index > 0 && index < reader.getItemCount() && reader.getItem(index) > 0
            ? reader.readByte(reader.getItem(index) - 1) : 0;
    }

    private <T> T pick(List<T> list) {
        return list.get(random.nextInt(list.size()));
    }

    /** A random entry with that tag, or 0. */
    private int entry(int tag) {
        List<Integer> all = IntStream.range(1, reader.getItemCount())
            .filter(index -> tag(index) == tag).boxed().toList();
        return all.isEmpty() ? 0 : pick(all);
    }

    private int nudge() {
        return (1 + random.nextInt(3)) * (random.nextBoolean() ? 1 : -1);
    }

    /** Longer methods are likelier. */
    private Code pickCode() {
        int place = random.nextInt(codes.stream().mapToInt(code -> code.starts.size()).sum());
        int n = 0;
        while ((place -= codes.get(n).starts.size()) >= 0) {
            n++;
        }
        return codes.get(n);
    }

    /** Whether it has nothing that a version before 51 lacks. */
    boolean suitsOldVersions() {
        return (reader.getAccess() & ACC_INTERFACE) == 0
            && IntStream.range(1, reader.getItemCount()).allMatch(i -> tag(i) <= NAME_AND_TYPE);
    }

    boolean hasCode() {
        return !codes.isEmpty();
    }

    void setVersion(int major) {
        buffer.putInt(4, major == 45 ? 3 << 16 | major : major);
    }

    /** It may change nothing, where the place that it picks does not suit the change. */
    void apply(Change change) {
        Code code = pickCode();
        switch (change) {
            case STACK_MAP, MAPPED_TYPE -> changeStackMap(change, code.stackMap);
            case HANDLER -> changeHandler(code);
            case LIMIT -> bytes[code.limits + 1 + 2 * random.nextInt(2)]--;
            case FLAG -> bytes[pick(flags) + random.nextInt(2)] ^= 1 << random.nextInt(8);
            case POOL_INDEX, POOL_TAG, DESCRIPTOR -> changePool(change);
            case VERSION -> setVersion(45 + random.nextInt(18));
            default -> changeInstruction(change, code, random.nextInt(code.starts.size() - 1));
        }
    }

    private void changeInstruction(Change change, Code code, int n) {
        int at = code.starts.get(n), length = code.starts.get(n + 1) - at, opcode = u1(at);
        boolean hasShortLocal =
            opcode >= ILOAD_0 && opcode <= ALOAD_3 || opcode >= ISTORE_0 && opcode <= ASTORE_3;
        int other =
            change == Change.SIMILAR_OPCODE ? opcode + nudge() : random.nextInt(OPCODE_COUNT);

        if (change == Change.OPCODE) {
            bytes[at] = (byte) (random.nextInt(50) == 0 ? 0xff : other);
        } else if (change == Change.SIMILAR_OPCODE && other >= 0 && lengthOf(other) == length) {
            bytes[at] = (byte) other;
        } else if (change == Change.OPERAND && length > 1) {
            bytes[at + 1 + random.nextInt(length - 1)] += nudge();
        } else if (change == Change.LOCAL && hasShortLocal) {
            int base = opcode >= ISTORE_0 ? ISTORE_0 : ILOAD_0;
            bytes[at] = (byte) (opcode - (opcode - base) % 4 + random.nextInt(4));
        } else if (change == Change.LOCAL && length == 2 && opcode >= ILOAD) {
            bytes[at + 1] = (byte) random.nextInt(u2(code.limits + 2) + 1);
        } else if (change == Change.CONSTANT && usesPool(opcode)) {
            put2(at + 1, entry(tag(u2(at + 1))));
        } else if (change == Change.TARGET && branches(opcode)) {
            put2(at + 1, pick(code.starts) - at);
        } else if (change == Change.ORDER && n + 2 < code.starts.size()) {
            byte[] first = new byte[length];
            int secondLength = code.starts.get(n + 2) - at - length;
            buffer.get(at, first).put(at, bytes, at + length, secondLength)
                .put(at + secondLength, first);
        }
    }

    private void changeStackMap(Change change, int table) {
        if (table == 0) {
            return;
        }
        int at = table + random.nextInt(buffer.getInt(table - 4));
        if (change == Change.STACK_MAP) {
            int value = pick(List.of(random.nextInt(10), u1(at) + nudge(), random.nextInt(256),
                                     246 + random.nextInt(10)));
            bytes[at] = (byte) value;
        } else if (u1(at) == CLASS && tag(u2(at + 1)) == CLASS) {
            put2(at + 1, entry(CLASS));
        }
    }

    private void changeHandler(Code code) {
        if (u2(code.handlers) == 0) {
            return;
        }
        int column = random.nextInt(4);
        int at = code.handlers + 2 + 8 * random.nextInt(u2(code.handlers)) + 2 * column;
        if (column == 3) {
            put2(at, random.nextInt(4) == 0 ? 0 : entry(CLASS));
        } else {
            int start = pick(code.starts) - code.starts.get(0);
            put2(at, random.nextInt(4) == 0 ? u2(at) + nudge() : start);
        }
    }

    private void changePool(Change change) {
        int index = 1 + random.nextInt(reader.getItemCount() - 1);
        int tag = tag(index), at = reader.getItem(index);

        if (change == Change.POOL_INDEX && tag >= CLASS && tag <= NAME_AND_TYPE) {
            int field = tag >= FIELD ? at + 2 * random.nextInt(2) : at;
            put2(field, entry(tag(u2(field))));
        } else if (change == Change.POOL_TAG && tag >= CLASS && tag < NAME_AND_TYPE) {
            bytes[at - 1] = (byte) (tag >= FIELD ? FIELD + random.nextInt(3) : CLASS + (tag & 1));
        } else if (change == Change.DESCRIPTOR && tag == UTF8 && u2(at) > 0) {
            int letter = at + 2 + random.nextInt(u2(at));
            if ("BCDFIJSVZ".indexOf(u1(letter)) >= 0) {
                bytes[letter] = (byte) "BDFIJVZ[".charAt(random.nextInt(8));
            }
        }
    }
}
