package fuzz;

import static org.objectweb.asm.Opcodes.*;
import static org.objectweb.asm.Type.*;
import java.util.*;
import kit.*;
import org.objectweb.asm.*;

/** Writes instructions while it tracks their types, and makes values of any type on demand. */
class Emitter {
    static final Type OBJECT = getType(Object.class), BOX = getType(Box.class);
    static final List<Type> NUMBERS = List.of(INT_TYPE, LONG_TYPE, FLOAT_TYPE, DOUBLE_TYPE);
    /** The first eight are in the order of newarray's operand. */
    static final List<Type> ARRAYS =
            List.of(getArgumentTypes("([Z[C[F[D[B[S[I[J[Ljava/lang/Object;[Lfuzz/Box;[[I)V"));
    /** Slots whose type changes from store to store; all others keep theirs. */
    static final int SCRATCH_SLOTS = 5;

    final Random random;
    final MethodVisitor code;
    Frame frame = new Frame();
    /** The stack below this depth holds an uninitialised object, and must be left alone. */
    int floor;
    int sumSlot, scratchSlot;
    private int line;

    Emitter(Random random, MethodVisitor code) {
        this.random = random;
        this.code = code;
    }

    boolean oneIn(int odds) {
        return random.nextInt(odds) == 0;
    }

    <T> T pick(List<T> choices) {
        return choices.get(random.nextInt(choices.size()));
    }

    Type anyType() {
        return switch (random.nextInt(8)) {
            case 0, 1 -> INT_TYPE;
            case 2 -> OBJECT;
            case 3 -> BOX;
            case 4 -> pick(ARRAYS);
            default -> pick(NUMBERS);
        };
    }

    static boolean isReference(Type type) {
        return type.getSort() >= ARRAY;
    }

    static Type onStack(Type type) {
        return type.getSort() >= BOOLEAN && type.getSort() < INT ? INT_TYPE : type;
    }

    int available() {
        return frame.stack.size() - floor;
    }

    Label label() {
        Label label = new Label();
        code.visitLabel(label);
        return label;
    }

    void newLine() {
        code.visitLineNumber(++line, label());
    }

    /** Records that the last instruction took {@code taken} values and left {@code result}. */
    void effect(int taken, Type result) {
        frame.top(taken).clear();
        if (result != VOID_TYPE) frame.stack.add(onStack(result));
    }

    void op(int opcode, int taken, Type result) {
        code.visitInsn(opcode);
        effect(taken, result);
    }

    void constant(Number number, Type type) {
        Assembly.constant(code, number);
        effect(0, type);
    }

    void invoke(int opcode, String owner, String name, String descriptor) {
        code.visitMethodInsn(opcode, owner, name, descriptor, opcode == INVOKEINTERFACE);
        int receivers = opcode == INVOKESTATIC ? 0 : 1;
        effect(getArgumentTypes(descriptor).length + receivers, getReturnType(descriptor));
    }

    void load(int slot) {
        Type type = frame.locals.get(slot);
        code.visitVarInsn(type.getOpcode(ILOAD), slot);
        effect(0, type);
    }

    /** ASM works out a handler's frame from the types at labels, so each store needs one. */
    void emitStore(int opcode, int slot) {
        code.visitVarInsn(opcode, slot);
        label();
    }

    void store(int slot) {
        emitStore(frame.top().getOpcode(ISTORE), slot);
        frame.setLocal(slot, frame.top());
        effect(1, VOID_TYPE);
    }

    List<Integer> localsOf(Type type) {
        List<Integer> slots = new ArrayList<>();
        frame.locals.forEach((slot, held) -> {
            if (held.equals(type)) slots.add(slot);
        });
        return slots;
    }

    /** Pushes a local, a constant or a new object. */
    void push(Type type) {
        List<Integer> slots = localsOf(type);
        if (!slots.isEmpty() && !oneIn(3)) load(pick(slots));
        else if (!isReference(type)) constant(number(type), type);
        else if (oneIn(type.equals(OBJECT) ? 5 : 40)) op(ACONST_NULL, 0, type);
        else allocate(type);
    }

    private Number number(Type type) {
        if (oneIn(2)) return pick(Edges.of(type.getDescriptor().charAt(0)));
        if (type == INT_TYPE) return random.nextInt() >> random.nextInt(32);
        if (type == LONG_TYPE) return random.nextLong() >> random.nextInt(64);
        if (type == FLOAT_TYPE) return random.nextInt(4000) / 7f - 200;
        return random.nextInt(4000) / 7d - 200;
    }

    private void allocate(Type type) {
        if (type.equals(OBJECT)) {
            if (oneIn(3)) code.visitLdcInsn("text" + random.nextInt(3));
            else code.visitVarInsn(ALOAD, spareReference());
            effect(0, OBJECT);
        } else if (type.getSort() == ARRAY) {
            allocateArray(type);
        } else {
            code.visitTypeInsn(NEW, type.getInternalName());
            code.visitInsn(DUP);
            code.visitMethodInsn(INVOKESPECIAL, type.getInternalName(), "<init>", "()V", false);
            effect(0, type);
        }
    }

    /** Passes a box or an array through a scratch slot, which is then left unreadable. */
    private int spareReference() {
        push(oneIn(2) ? BOX : pick(ARRAYS));
        store(scratchSlot);
        frame.locals.remove(scratchSlot);
        return scratchSlot;
    }

    private void allocateArray(Type type) {
        for (int i = 0; i < type.getDimensions(); i++) {
            constant(oneIn(40) ? random.nextInt(4) - 1 : Box.LENGTH, INT_TYPE);
        }
        Type element = type.getElementType();
        if (type.getDimensions() > 1) code.visitMultiANewArrayInsn(type.getDescriptor(), 2);
        else if (isReference(element)) code.visitTypeInsn(ANEWARRAY, element.getInternalName());
        else code.visitIntInsn(NEWARRAY, T_BOOLEAN + ARRAYS.indexOf(type));
        effect(type.getDimensions(), type);
    }

    /** Puts values of these types on top of the stack, mostly by using what is there already. */
    void operands(List<Type> declared) {
        List<Type> types = declared.stream().map(Emitter::onStack).toList();
        int present = oneIn(6) ? 0 : Math.min(available(), types.size());
        while (!frame.top(present).equals(types.subList(0, present))) present--;
        types.subList(present, types.size()).forEach(this::push);
    }

    void operands(Type... types) {
        operands(List.of(types));
    }

    /** Takes the top value into the method's checksum. */
    void fold() {
        Type type = frame.top();
        if (isReference(type)) invoke(INVOKESTATIC, "fuzz/Box", "digest", "(Ljava/lang/Object;)I");
        if (type == FLOAT_TYPE) invoke(INVOKESTATIC, "java/lang/Float", "floatToIntBits", "(F)I");
        if (type == DOUBLE_TYPE) {
            invoke(INVOKESTATIC, "java/lang/Double", "doubleToLongBits", "(D)J");
        }
        if (frame.top() == INT_TYPE) code.visitInsn(I2L);
        code.visitVarInsn(LLOAD, sumSlot);
        code.visitLdcInsn(1_000_003L);
        code.visitInsn(LMUL);
        code.visitInsn(LADD);
        code.visitVarInsn(LSTORE, sumSlot);
        effect(1, VOID_TYPE);
    }

    /** Gives the stack this shape, keeping the values that already fit it. */
    void conform(List<Type> shape) {
        int kept = Math.min(shape.size(), frame.stack.size());
        while (!frame.stack.subList(0, kept).equals(shape.subList(0, kept))) kept--;
        while (frame.stack.size() > kept) fold();
        shape.subList(kept, shape.size()).forEach(this::push);
    }

    void forgetScratch() {
        frame.locals.subMap(scratchSlot, scratchSlot + SCRATCH_SLOTS).clear();
    }
}
