package fuzz;

import static org.objectweb.asm.Opcodes.*;
import static org.objectweb.asm.Type.*;
import java.util.*;
import java.util.stream.IntStream;
import kit.Operation;
import org.objectweb.asm.*;

/** A random method that always ends: nested control flow, with values on the stack throughout. */
final class Body extends Steps {
    private static final int MAX_DEPTH = 3, SECTIONS = 5;
    private static final List<Operation> COMPARISONS =
            Operation.ALL.stream().filter(Operation::isComparison).toList();
    private static final Type THROWN = getType(Throwable.class);
    private static final List<String> CAUGHT = List.of("java/lang/ArithmeticException",
            "java/lang/NullPointerException", "java/lang/IndexOutOfBoundsException",
            "java/lang/RuntimeException");

    /** One slot for each depth of nesting, for a loop's counter or a locked object. */
    private int controlSlot;
    private int depth;
    private Type result;

    Body(Random random, MethodVisitor code, List<Callee> peers) {
        super(random, code, peers);
    }

    /** The method adds its checksum to Checksum, and returns a random value. */
    void write(boolean isStatic, String descriptor) {
        result = getReturnType(descriptor);
        declareLocals(isStatic, descriptor);
        for (int i = 0; i < SECTIONS; i++) guard(null);
        leave();
        code.visitMaxs(0, 0);
    }

    private void declareLocals(boolean isStatic, String descriptor) {
        int slot = 0;
        if (!isStatic) frame.setLocal(slot++, BOX);
        for (Type parameter : getArgumentTypes(descriptor)) {
            frame.setLocal(slot, parameter);
            slot += parameter.getSize();
        }
        if (oneIn(12)) slot = 245; // so that some locals need the wide prefix
        scratchSlot = slot;
        sumSlot = scratchSlot + SCRATCH_SLOTS;
        controlSlot = sumSlot + 2;
        slot = controlSlot + MAX_DEPTH + 1;
        code.visitInsn(LCONST_0);
        code.visitVarInsn(LSTORE, sumSlot);
        for (int i = 0; i < 7; i++) {
            Type type = i == 0 ? INT_TYPE : anyType();
            push(type);
            store(slot);
            slot += type.getSize();
        }
    }

    private void leave() {
        conform(List.of());
        for (int slot : frame.locals.keySet()) {
            if (oneIn(4)) continue; // leaves some locals dead
            load(slot);
            fold();
        }
        code.visitVarInsn(LLOAD, sumSlot);
        code.visitMethodInsn(INVOKESTATIC, "java/lang/Long", "valueOf", "(J)Ljava/lang/Long;",
                false);
        code.visitMethodInsn(INVOKESTATIC, "kit/Checksum", "add", "(Ljava/lang/Object;)V", false);
        if (oneIn(3)) push(anyType());
        if (result != VOID_TYPE) push(onStack(result));
        code.visitInsn(result.getOpcode(IRETURN));
    }

    private void block() {
        depth++;
        for (int steps = 1 + random.nextInt(depth == 1 ? 20 : 7); steps > 0; steps--) {
            if (depth < MAX_DEPTH && oneIn(6)) nest();
            else step();
        }
        depth--;
    }

    private void nest() {
        switch (random.nextInt(floor > 0 ? 5 : 12)) {
            case 0, 1, 2 -> branch();
            case 3 -> select();
            case 4 -> construct();
            case 5, 6, 7 -> loop();
            case 8, 9 -> guard(pick(CAUGHT));
            case 10 -> lock();
            default -> exitSometimes();
        }
    }

    private void jumpSometimes(Label target) {
        int relation = random.nextInt(6), taken = 1, opcode = IFEQ + relation;
        switch (random.nextInt(7)) {
            case 0 -> operands(INT_TYPE);
            case 1, 2 -> {
                Operation comparison = pick(COMPARISONS);
                operands(comparison.operands());
                op(comparison.opcode(), 2, INT_TYPE);
            }
            case 3 -> {
                operands(OBJECT);
                opcode = IFNULL + relation % 2;
            }
            case 4 -> {
                operands(BOX, BOX);
                opcode = IF_ACMPEQ + relation % 2;
                taken = 2;
            }
            default -> {
                operands(INT_TYPE, INT_TYPE);
                opcode = IF_ICMPEQ + relation;
                taken = 2;
            }
        }
        code.visitJumpInsn(opcode, target);
        effect(taken, VOID_TYPE);
    }

    private void branch() {
        Label otherwise = new Label();
        jumpSometimes(otherwise);
        if (oneIn(2)) {
            arms(List.of(new Label(), otherwise));
            return;
        }
        Frame skipped = frame.copy();
        block();
        join(otherwise, skipped);
    }

    /** Falls into {@code label}, to which another path comes with the frame {@code other}. */
    private void join(Label label, Frame other) {
        conform(other.stack);
        frame.meet(other);
        code.visitLabel(label);
    }

    /** A block at each label; the first one decides what they all leave on the stack. */
    private void arms(List<Label> labels) {
        Frame start = frame, joined = null;
        Label end = new Label();
        for (Label label : labels) {
            if (joined != null) code.visitJumpInsn(GOTO, end);
            frame = start.copy();
            code.visitLabel(label);
            block();
            if (joined != null) join(new Label(), joined);
            joined = frame;
        }
        code.visitLabel(end);
    }

    private void select() {
        List<Label> labels = IntStream.range(0, 4).mapToObj(i -> new Label()).toList();
        Label[] cases = {labels.get(1), labels.get(2), labels.get(3), pick(labels)};
        operands(INT_TYPE);
        if (!oneIn(4)) mask(7);
        int low = random.nextInt(5) - 2;
        if (oneIn(2)) code.visitTableSwitchInsn(low, low + 3, labels.get(0), cases);
        else code.visitLookupSwitchInsn(labels.get(0), new int[] {low - 1, 2, 5, 7}, cases);
        effect(1, VOID_TYPE);
        arms(labels);
    }

    /** Works out a constructor's arguments above the uninitialised object. */
    private void construct() {
        String owner = oneIn(2) ? "fuzz/Box" : "fuzz/Box$Heir";
        code.visitTypeInsn(NEW, owner);
        effect(0, BOX);
        op(DUP, 0, BOX);
        int outerFloor = floor;
        floor = frame.stack.size();
        List<Type> shape = new ArrayList<>(frame.stack);
        shape.addAll(List.of(INT_TYPE, LONG_TYPE, OBJECT));
        block();
        conform(shape);
        invoke(INVOKESPECIAL, owner, "<init>", "(IJLjava/lang/Object;)V");
        floor = outerFloor;
    }

    private void loop() {
        int counter = controlSlot + depth;
        code.visitInsn(ICONST_1 + random.nextInt(4));
        emitStore(ISTORE, counter);
        forgetScratch();
        Frame start = frame.copy();
        Label head = label(), exit = new Label();
        boolean testsFirst = oneIn(2);
        if (testsFirst) countDown(counter, IFLT, exit);
        block();
        conform(start.stack);
        if (testsFirst) code.visitJumpInsn(GOTO, head);
        else countDown(counter, IFGT, head);
        join(exit, start);
    }

    private void countDown(int counter, int jump, Label target) {
        code.visitIincInsn(counter, -1);
        code.visitVarInsn(ILOAD, counter);
        code.visitJumpInsn(jump, target);
    }

    /** A block with a handler for {@code caught}, or for everything if that is null. */
    private void guard(String caught) {
        Label end = new Label();
        Frame after = protect(caught, end, () -> {});
        if (oneIn(3)) step();
        join(end, after);
    }

    private void lock() {
        int slot = controlSlot + depth;
        operands(BOX);
        code.visitInsn(DUP);
        emitStore(ASTORE, slot);
        op(MONITORENTER, 1, VOID_TYPE);
        Runnable unlock = () -> {
            code.visitVarInsn(ALOAD, slot);
            code.visitInsn(MONITOREXIT);
        };
        Label end = new Label();
        Frame after = protect(null, end, unlock);
        unlock.run();
        code.visitInsn(ATHROW);
        frame = after;
        code.visitLabel(end);
    }

    /** Writes a block that goes on at {@code end}, with the frame returned, and opens a handler. */
    private Frame protect(String caught, Label end, Runnable cleanUp) {
        Frame start = frame.copy();
        Label from = label();
        code.visitInsn(NOP);
        block();
        Label to = label();
        cleanUp.run();
        code.visitJumpInsn(GOTO, end);
        code.visitTryCatchBlock(from, to, label(), caught);
        Frame after = frame;
        frame = start;
        forgetScratch();
        frame.stack.clear();
        frame.stack.add(THROWN);
        return after;
    }

    /** Throws, or returns where no lock can be held. */
    private void exitSometimes() {
        Label stay = new Label();
        jumpSometimes(stay);
        Frame staying = frame.copy();
        if (depth == 1 && oneIn(3)) {
            leave();
        } else {
            push(getType(IllegalStateException.class));
            code.visitInsn(ATHROW);
        }
        frame = staying;
        code.visitLabel(stay);
    }
}
