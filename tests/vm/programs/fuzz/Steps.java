package fuzz;

import static org.objectweb.asm.Opcodes.*;
import static org.objectweb.asm.Type.*;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.*;
import java.util.stream.Stream;
import kit.Operation;
import org.objectweb.asm.*;

/** Random instructions that do not branch. */
class Steps extends Emitter {
    /** A method that random code may call. */
    record Callee(int opcode, String owner, Type receiver, String name, String descriptor) {
        static Callee of(Method method) {
            Class<?> owner = method.getDeclaringClass();
            int opcode = Modifier.isStatic(method.getModifiers()) ? INVOKESTATIC
                    : owner.isInterface() ? INVOKEINTERFACE : INVOKEVIRTUAL;
            return new Callee(opcode, getInternalName(owner), BOX, method.getName(),
                    getMethodDescriptor(method));
        }
    }

    /** Copies, or else drops, the top {@code words}; a copy goes {@code under} more words down. */
    private record Shuffle(int opcode, int words, int under) {}

    private static final List<Shuffle> SHUFFLES = List.of(new Shuffle(DUP, 1, 0),
            new Shuffle(DUP_X1, 1, 1), new Shuffle(DUP_X2, 1, 2), new Shuffle(DUP2, 2, 0),
            new Shuffle(DUP2_X1, 2, 1), new Shuffle(DUP2_X2, 2, 2), new Shuffle(SWAP, 1, 1),
            new Shuffle(POP, 1, 0), new Shuffle(POP2, 2, 0));
    private static final List<Field> FIELDS = Stream.of(Box.class.getFields())
            .filter(field -> !Modifier.isFinal(field.getModifiers()))
            .sorted(Comparator.comparing(Field::getName)).toList();
    private static final List<Callee> LIBRARY = Stream.of(
                    methods(Box.class, "\\$.*"), methods(Face.class, ".*"),
                    methods(Math.class, "abs|min|max|sqrt|floor"),
                    methods(Long.class, "bitCount|rotateLeft|numberOfLeadingZeros"))
            .flatMap(methods -> methods).sorted(Comparator.comparing(Method::toString))
            .map(Callee::of).toList();
    private static final int MAX_STACK_VALUES = 9;

    private final List<Callee> peers;

    Steps(Random random, MethodVisitor code, List<Callee> peers) {
        super(random, code);
        this.peers = peers;
    }

    private static Stream<Method> methods(Class<?> owner, String names) {
        return Stream.of(owner.getDeclaredMethods()).filter(m -> m.getName().matches(names));
    }

    void step() {
        newLine();
        switch (random.nextInt(24)) {
            case 0, 1, 2 -> push(anyType());
            case 3, 4, 5, 6, 7, 8 -> calculate();
            case 9, 10, 11 -> shuffle();
            case 12, 13 -> assign();
            case 14 -> overwriteLoaded();
            case 15 -> increment(pick(localsOf(INT_TYPE)));
            case 16, 17 -> accessField(pick(FIELDS));
            case 18, 19 -> accessArray(pick(ARRAYS));
            case 20, 21 -> call(pick(peers.isEmpty() || !oneIn(3) ? LIBRARY : peers));
            case 22 -> checkType();
            default -> invoke(INVOKESTATIC, "fuzz/Box", "collect", "()V");
        }
        while (available() > MAX_STACK_VALUES) fold();
    }

    private void calculate() {
        Operation operation = pick(Operation.ALL);
        for (int tries = 0; tries < 4 && !startsAtTop(operation); tries++) {
            operation = pick(Operation.ALL);
        }
        operands(operation.operands());
        op(operation.opcode(), operation.operands().size(), operation.result());
    }

    private boolean startsAtTop(Operation operation) {
        return available() > 0 && operation.operands().get(0) == frame.top();
    }

    private void shuffle() {
        while (available() < 4 && !oneIn(4)) push(anyType());
        Shuffle shuffle = pick(SHUFFLES);
        int moved = frame.valuesIn(shuffle.words);
        int reach = frame.valuesIn(shuffle.words + shuffle.under);
        if (moved < 0 || reach < 0 || reach > available()) return;
        code.visitInsn(shuffle.opcode);
        if (shuffle.opcode == SWAP) Collections.reverse(frame.top(2));
        else if (shuffle.opcode == POP || shuffle.opcode == POP2) effect(moved, VOID_TYPE);
        else frame.stack.addAll(frame.stack.size() - reach, List.copyOf(frame.top(moved)));
    }

    private void assign() {
        if (available() == 0) push(anyType());
        List<Integer> slots = localsOf(frame.top());
        if (oneIn(4)) op(frame.top().getSize() == 2 ? DUP2 : DUP, 0, frame.top());
        boolean toScratch = slots.isEmpty() || oneIn(3);
        store(toScratch ? scratchSlot + random.nextInt(SCRATCH_SLOTS - 1) : pick(slots));
    }

    /** Changes a local whose old value is still on the stack. */
    private void overwriteLoaded() {
        int slot = pick(List.copyOf(frame.locals.keySet()));
        Type type = frame.locals.get(slot);
        load(slot);
        if (type == INT_TYPE && oneIn(2)) {
            increment(slot);
            return;
        }
        push(type);
        if (!isReference(type) && oneIn(2)) {
            load(slot);
            op(type.getOpcode(ISUB), 2, type);
        }
        store(slot);
    }

    private void increment(int slot) {
        code.visitIincInsn(slot, pick(List.of(1, 1, -1, 127, -128, 128, 32767, -32768)));
    }

    private void accessField(Field field) {
        Type type = getType(field.getType());
        boolean isStatic = Modifier.isStatic(field.getModifiers()), isPut = oneIn(2);
        List<Type> taken = new ArrayList<>();
        if (!isStatic) taken.add(BOX);
        if (isPut) taken.add(type);
        operands(taken);
        int opcode = (isStatic ? GETSTATIC : GETFIELD) + (isPut ? 1 : 0);
        code.visitFieldInsn(opcode, "fuzz/Box", field.getName(), type.getDescriptor());
        effect(taken.size(), isPut ? VOID_TYPE : type);
    }

    private void accessArray(Type fallback) {
        Type array = available() > 0 && frame.top().getSort() == ARRAY ? frame.top() : fallback;
        Type element = getType(array.getDescriptor().substring(1));
        if (oneIn(8)) {
            operands(array);
            op(ARRAYLENGTH, 1, INT_TYPE);
            return;
        }
        if (oneIn(3)) {
            operands(array);
            constant(random.nextInt(Box.LENGTH), INT_TYPE);
        } else {
            operands(array, INT_TYPE);
            if (!oneIn(12)) mask(Box.LENGTH - 1);
        }
        if (oneIn(2)) {
            op(element.getOpcode(IALOAD), 2, element);
        } else {
            push(onStack(element));
            op(element.getOpcode(IASTORE), 3, VOID_TYPE);
        }
    }

    void mask(int bits) {
        constant(bits, INT_TYPE);
        op(IAND, 2, INT_TYPE);
    }

    private void call(Callee callee) {
        List<Type> taken = new ArrayList<>(List.of(getArgumentTypes(callee.descriptor)));
        if (callee.opcode != INVOKESTATIC) taken.add(0, callee.receiver);
        operands(taken);
        invoke(callee.opcode, callee.owner, callee.name, callee.descriptor);
    }

    private void checkType() {
        Type target = oneIn(2) ? BOX : pick(ARRAYS);
        boolean isCast = oneIn(3);
        operands(isCast && !oneIn(4) ? target : OBJECT);
        code.visitTypeInsn(isCast ? CHECKCAST : INSTANCEOF, target.getInternalName());
        effect(1, isCast ? target : INT_TYPE);
    }
}
