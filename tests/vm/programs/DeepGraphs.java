// Hot methods whose graphs are as deep as a class file allows, so a pass that recursed would overflow.
// test: jit stress=20000 -Xss330k
import static kit.Forge.OBJECT;
import static kit.Kit.*;
import static org.objectweb.asm.Opcodes.*;
import java.util.function.*;
import kit.Forge;
import org.objectweb.asm.*;

public class DeepGraphs {
    /** The body has its argument in local 1, and leaves its result there. */
    static void heat(String label, Consumer<MethodVisitor> body) throws Exception {
        Forge forge = new Forge();
        forge.version = V1_5;
        Forge.Draft draft = forge.cls("Deep", OBJECT, "java/util/function/IntUnaryOperator");
        MethodVisitor code = draft.writer.visitMethod(ACC_PUBLIC, "applyAsInt", "(I)I", null, null);
        body.accept(code);
        code.visitVarInsn(ILOAD, 1);
        code.visitInsn(IRETURN);
        code.visitMaxs(5, 3);
        var operator = (IntUnaryOperator) forge.define(draft.bytes()).getConstructor().newInstance();
        int sum = 0;
        for (int i = 0; i < 300; i++) sum = sum * 31 + operator.applyAsInt(i * 97);
        show(label, sum);
    }

    static void expression(MethodVisitor code) {
        code.visitVarInsn(ILOAD, 1);
        for (int i = 0; i < 25_000; i++) {
            code.visitVarInsn(ILOAD, 1);
            code.visitInsn(i % 2 == 0 ? IMUL : IXOR);
        }
        code.visitVarInsn(ISTORE, 1);
    }

    static void conditions(MethodVisitor code) {
        Label[] ends = new Label[2500];
        for (int i = 0; i < ends.length; i++) {
            code.visitIincInsn(1, -7);
            code.visitVarInsn(ILOAD, 1);
            code.visitJumpInsn(IFLT, ends[i] = new Label());
        }
        for (int i = ends.length; i-- > 0; code.visitIincInsn(1, 3)) code.visitLabel(ends[i]);
    }

    static void loops(MethodVisitor code) {
        Label[] starts = new Label[400];
        for (int i = 0; i < starts.length; i++) {
            code.visitLabel(starts[i] = new Label());
            code.visitIincInsn(1, 1);
        }
        for (int i = starts.length; i-- > 0;) {
            code.visitVarInsn(ILOAD, 1);
            code.visitJumpInsn(IFLT, starts[i]);
        }
    }

    /** Each array holds the one before, and the last escapes only now and then. */
    static void objects(MethodVisitor code) {
        Label end = new Label();
        code.visitInsn(ACONST_NULL);
        for (int i = 0; i < 3000; i++) {
            code.visitVarInsn(ASTORE, 2);
            code.visitInsn(ICONST_1);
            code.visitTypeInsn(ANEWARRAY, OBJECT);
            code.visitInsn(DUP);
            code.visitInsn(ICONST_0);
            code.visitVarInsn(ALOAD, 2);
            code.visitInsn(AASTORE);
        }
        code.visitVarInsn(ASTORE, 2);
        code.visitVarInsn(ILOAD, 1);
        code.visitIntInsn(SIPUSH, 28_000);
        code.visitJumpInsn(IF_ICMPLT, end);
        code.visitVarInsn(ALOAD, 2);
        code.visitFieldInsn(PUTSTATIC, "kit/Kit", "sink", "Ljava/lang/Object;");
        code.visitLabel(end);
    }

    public static void main(String[] args) throws Exception {
        heat("expression", DeepGraphs::expression);
        heat("conditions", DeepGraphs::conditions);
        heat("loops", DeepGraphs::loops);
        heat("objects", DeepGraphs::objects);
    }
}
