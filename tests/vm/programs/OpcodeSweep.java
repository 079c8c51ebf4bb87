// Every arithmetic, conversion and comparison on every pair of edge values, with each operand as a
// local and as a constant, since an engine may have a handler for each combination.
// test: core stress=700 -XX:-OmitStackTraceInFastThrow
import static org.objectweb.asm.Opcodes.*;
import java.lang.reflect.*;
import java.util.*;
import java.util.function.Consumer;
import kit.*;
import org.objectweb.asm.Label;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Type;

public class OpcodeSweep {
    static final List<String> RELATIONS = List.of("eq", "ne", "lt", "ge", "gt", "le");

    /** Instructions that turn the operands into a result. */
    record Subject(String name, List<Type> operands, Type result, Consumer<MethodVisitor> emit) {
        List<? extends Number> edges(int operand) {
            return Edges.of(operands.get(operand).getDescriptor().charAt(0));
        }
    }

    static Subject branch(String name, List<Type> operands, int comparison, int jump) {
        return new Subject(name, operands, Type.INT_TYPE, code -> {
            Label taken = new Label(), end = new Label();
            if (comparison != NOP) code.visitInsn(comparison);
            code.visitJumpInsn(jump, taken);
            code.visitInsn(ICONST_0);
            code.visitJumpInsn(GOTO, end);
            code.visitLabel(taken);
            code.visitInsn(ICONST_1);
            code.visitLabel(end);
        });
    }

    static List<Subject> subjects() {
        List<Subject> subjects = new ArrayList<>();
        for (Operation op : Operation.ALL) {
            subjects.add(new Subject(op.name(), op.operands(), op.result(),
                    code -> code.visitInsn(op.opcode())));
            for (int i = 0; op.isComparison() && i < RELATIONS.size(); i++) {
                subjects.add(branch(op.name() + " if" + RELATIONS.get(i), op.operands(),
                        op.opcode(), IFEQ + i));
            }
        }
        for (int i = 0; i < RELATIONS.size(); i++) {
            List<Type> pair = List.of(Type.INT_TYPE, Type.INT_TYPE);
            subjects.add(branch("if" + RELATIONS.get(i), pair.subList(0, 1), NOP, IFEQ + i));
            subjects.add(branch("if_icmp" + RELATIONS.get(i), pair, NOP, IF_ICMPEQ + i));
        }
        return subjects;
    }

    public static void add(int value) { Checksum.add(value); }
    public static void add(long value) { Checksum.add(value); }
    public static void add(float value) { Checksum.add(value); }
    public static void add(double value) { Checksum.add(value); }

    /** A null among {@code constants} stands for the method's parameter in that position. */
    static void apply(MethodVisitor code, Subject subject, Number... constants) {
        Label start = new Label(), handler = new Label(), end = new Label();
        code.visitTryCatchBlock(start, handler, handler, "java/lang/ArithmeticException");
        code.visitLabel(start);
        for (int i = 0, slot = 0; i < subject.operands.size(); i++) {
            Type type = subject.operands.get(i);
            if (constants[i] == null) code.visitVarInsn(type.getOpcode(ILOAD), slot);
            else Assembly.constant(code, constants[i]);
            slot += type.getSize();
        }
        subject.emit.accept(code);
        code.visitMethodInsn(INVOKESTATIC, "OpcodeSweep", "add", "(" + subject.result + ")V",
                false);
        code.visitJumpInsn(GOTO, end);
        code.visitLabel(handler);
        code.visitMethodInsn(INVOKESTATIC, "kit/Checksum", "add", "(Ljava/lang/Object;)V", false);
        code.visitLabel(end);
    }

    /** Makes a method out of {@code body}, and calls it with each of {@code arguments}. */
    static void sweep(Subject subject, String form, List<Object[]> arguments,
                      Consumer<MethodVisitor> body) throws Exception {
        Assembly assembly = new Assembly("Sweep", Forge.OBJECT);
        Type[] parameters = subject.operands.toArray(Type[]::new);
        MethodVisitor code = assembly.visitMethod(ACC_PUBLIC | ACC_STATIC, "run",
                Type.getMethodDescriptor(Type.VOID_TYPE, parameters), null, null);
        body.accept(code);
        code.visitInsn(RETURN);
        code.visitMaxs(0, 0);
        Method method = assembly.load().getDeclaredMethods()[0];
        for (Object[] values : arguments) method.invoke(null, values);
        Checksum.report(subject.name + " " + form);
    }

    static void sweepUnary(Subject subject) throws Exception {
        List<Object[]> values = subject.edges(0).stream().map(a -> new Object[] {a}).toList();
        sweep(subject, "local", values, code -> apply(code, subject, (Number) null));
        sweep(subject, "constant", values.subList(0, 1),
                code -> subject.edges(0).forEach(a -> apply(code, subject, a)));
    }

    static List<Object[]> pairs(List<? extends Number> lefts, List<? extends Number> rights) {
        List<Object[]> pairs = new ArrayList<>();
        for (Number a : lefts) for (Number b : rights) pairs.add(new Object[] {a, b});
        return pairs;
    }

    static void sweepBinary(Subject subject) throws Exception {
        List<? extends Number> lefts = subject.edges(0), rights = subject.edges(1);
        sweep(subject, "local local", pairs(lefts, rights),
                code -> apply(code, subject, null, null));
        sweep(subject, "local constant", pairs(lefts, rights.subList(0, 1)),
                code -> rights.forEach(b -> apply(code, subject, null, b)));
        sweep(subject, "constant local", pairs(lefts.subList(0, 1), rights),
                code -> lefts.forEach(a -> apply(code, subject, a, null)));
        sweep(subject, "constant constant", pairs(lefts.subList(0, 1), rights.subList(0, 1)),
                code -> lefts.forEach(a -> {
                    apply(code, subject, a, rights.get(0));
                    apply(code, subject, a, rights.get(2));
                    apply(code, subject, a, rights.get(rights.size() - 1));
                }));
    }

    public static void main(String[] args) throws Exception {
        for (Subject subject : subjects()) {
            if (subject.operands.size() == 1) sweepUnary(subject);
            else sweepBinary(subject);
        }
    }
}
