// Valid code that strains an engine: a loop with no branch, a lost monitor, a very deep stack.
// test: core collects stress=10007 -XX:MaxMetaspaceSize=24m
import static kit.Kit.show;
import static org.objectweb.asm.Opcodes.*;
import java.lang.reflect.Method;
import java.util.function.Consumer;
import kit.Assembly;
import org.objectweb.asm.*;

public class EngineCorners {
    static final String OBJECT = "java/lang/Object";

    public static volatile boolean isSpinning;

    /** A static method from an Object to an int. */
    static Method method(int access, Consumer<MethodVisitor> body) throws Exception {
        Assembly cls = new Assembly("Corner", OBJECT);
        MethodVisitor code = cls.visitMethod(ACC_PUBLIC | ACC_STATIC | access, "run", "(Ljava/lang/Object;)I", null, null);
        body.accept(code);
        code.visitMaxs(0, 0);
        return cls.load().getMethod("run", Object.class);
    }

    static void collectDuringEndlessThrows() throws Exception {
        Method spin = method(0, code -> {
            Label handler = new Label(), end = new Label();
            code.visitTryCatchBlock(handler, end, handler, null);
            code.visitVarInsn(ALOAD, 0);
            code.visitTypeInsn(CHECKCAST, "java/lang/Throwable");
            code.visitInsn(ICONST_1);
            code.visitFieldInsn(PUTSTATIC, "EngineCorners", "isSpinning", "Z");
            code.visitLabel(handler);
            code.visitInsn(ATHROW);
            code.visitLabel(end);
        });
        Thread spinner = new Thread(() -> {
            try {
                spin.invoke(null, new Error());
            } catch (ReflectiveOperationException e) {
                show("escaped", e);
            }
        });
        spinner.setDaemon(true);
        spinner.start();
        while (!isSpinning) Thread.yield();
        System.gc();
        show("collected beside endless throws", spinner.isAlive());
    }

    /** JVMS 6.5 ireturn: the instruction throws, so its own frame may catch. */
    static void returnWithoutMonitor() throws Exception {
        show("lost monitor", method(ACC_SYNCHRONIZED, code -> {
            Label start = new Label(), handler = new Label();
            code.visitTryCatchBlock(start, handler, handler, "java/lang/IllegalMonitorStateException");
            code.visitLdcInsn(Type.getObjectType("Corner"));
            code.visitInsn(MONITOREXIT);
            code.visitLabel(start);
            code.visitInsn(ICONST_1);
            code.visitInsn(IRETURN);
            code.visitLabel(handler);
            code.visitLdcInsn(Type.getObjectType("Corner"));
            code.visitInsn(MONITORENTER);
            code.visitInsn(ICONST_2);
            code.visitInsn(IRETURN);
        }).invoke(null, "unused"));
    }

    /** Every op on the way up has all the slots below it as roots. */
    static Method deepStackOfReferences() throws Exception {
        int depth = 4000;
        Method deep = method(0, code -> {
            for (int i = 0; i < depth; i++) {
                code.visitInsn(ICONST_1);
                code.visitIntInsn(NEWARRAY, T_INT);
            }
            code.visitMethodInsn(INVOKESTATIC, "java/lang/System", "gc", "()V", false);
            code.visitInsn(ICONST_0);
            for (int i = 0; i < depth; i++) {
                code.visitInsn(SWAP);
                code.visitInsn(ARRAYLENGTH);
                code.visitInsn(IADD);
            }
            code.visitInsn(IRETURN);
        });
        show("deep stack", deep.invoke(null, "unused"));
        return deep;
    }

    public static void main(String[] args) throws Exception {
        returnWithoutMonitor();
        Method kept = deepStackOfReferences();
        collectDuringEndlessThrows();
        show("still loaded", kept.getName());
    }
}
