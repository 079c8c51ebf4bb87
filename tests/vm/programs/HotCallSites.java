// Call sites and switch points that change after hot code has bound their targets.
// test: jit stress=1000
import static java.lang.invoke.MethodType.methodType;
import static kit.Kit.*;
import static org.objectweb.asm.Opcodes.*;
import java.lang.invoke.*;
import kit.Assembly;
import org.objectweb.asm.*;

public class HotCallSites {
    static final int TRIPS = 30_000;
    static final MethodHandle INCREMENT = find("increment"), TRIPLE = find("triple"), RETARGET = find("retarget");
    static final MutableCallSite MUTABLE = new MutableCallSite(INCREMENT), LINKED = new MutableCallSite(INCREMENT);
    static final MutableCallSite CHAINED = new MutableCallSite(MUTABLE.dynamicInvoker());
    static final VolatileCallSite VOLATILE = new VolatileCallSite(INCREMENT);
    static final SwitchPoint FIRST = new SwitchPoint(), SECOND = new SwitchPoint();
    static final MethodHandle VIA_MUTABLE = MUTABLE.dynamicInvoker(), VIA_CHAINED = CHAINED.dynamicInvoker();
    static final MethodHandle VIA_VOLATILE = VOLATILE.dynamicInvoker();
    static final MethodHandle GUARDED = FIRST.guardWithTest(INCREMENT, SECOND.guardWithTest(TRIPLE, MethodHandles.identity(int.class)));

    static int increment(int n) { return n + 1; }
    static int triple(int n) { return n * 3; }

    static int retarget(int n) {
        if (n == TRIPS - 10) MUTABLE.setTarget(TRIPLE);
        return -n;
    }

    static MethodHandle find(String name) {
        try {
            return MethodHandles.lookup().findStatic(HotCallSites.class, name, methodType(int.class, int.class));
        } catch (ReflectiveOperationException e) {
            throw new AssertionError(e);
        }
    }

    public static CallSite link(MethodHandles.Lookup lookup, String name, MethodType type) { return LINKED; }

    /** A method that is one invokedynamic of LINKED. */
    static MethodHandle dynamicCaller() throws ReflectiveOperationException {
        Assembly caller = new Assembly("Caller", "java/lang/Object");
        MethodVisitor code = caller.visitMethod(ACC_PUBLIC | ACC_STATIC, "call", "(I)I", null, null);
        code.visitVarInsn(ILOAD, 0);
        code.visitInvokeDynamicInsn("site", "(I)I", new Handle(H_INVOKESTATIC, "HotCallSites", "link",
                methodType(CallSite.class, MethodHandles.Lookup.class, String.class, MethodType.class).toMethodDescriptorString(), false));
        code.visitInsn(IRETURN);
        code.visitMaxs(0, 0);
        return MethodHandles.lookup().findStatic(caller.load(), "call", methodType(int.class, int.class));
    }

    interface Step { int of(int n) throws Throwable; }

    /** The change comes between two calls in one frame, which is running by then. */
    static void heat(String name, Step step, Action change) throws Throwable {
        long sum = 0;
        for (int i = 0; i < TRIPS; i++) {
            sum += step.of(i);
            if (i == TRIPS - 100) change.run();
            sum = sum * 31 + step.of(i);
        }
        show(name, sum, step.of(5));
    }

    static int acrossChange(int i) throws Throwable {
        int before = (int) VIA_MUTABLE.invokeExact(i);
        return before * 31 + (int) VIA_MUTABLE.invokeExact(i + 1);
    }

    static void spin(String name, Step step, Action change) throws Throwable {
        int old = step.of(5);
        Thread spinner = start(name, () -> { while (step.of(5) == old) {} });
        Thread.sleep(60);
        change.run();
        join(spinner);
        show(name, old, step.of(5));
    }

    public static void main(String[] args) throws Throwable {
        heat("mutable", n -> (int) VIA_MUTABLE.invokeExact(n), () -> MUTABLE.setTarget(TRIPLE));
        heat("inner of two", n -> (int) VIA_CHAINED.invokeExact(n), () -> MUTABLE.setTarget(INCREMENT));
        heat("outer of two", n -> (int) VIA_CHAINED.invokeExact(n), () -> CHAINED.setTarget(TRIPLE));
        heat("volatile", n -> (int) VIA_VOLATILE.invokeExact(n), () -> VOLATILE.setTarget(TRIPLE));
        heat("switch point", n -> (int) GUARDED.invokeExact(n), () -> SwitchPoint.invalidateAll(new SwitchPoint[] {FIRST}));
        MethodHandle dynamic = dynamicCaller();
        heat("invokedynamic", n -> (int) dynamic.invokeExact(n), () -> LINKED.setTarget(TRIPLE));
        MUTABLE.setTarget(RETARGET);
        heat("by its own target", HotCallSites::acrossChange, () -> {});

        long sum = 0;
        for (int i = 0; i < TRIPS; i++) {
            if (i % 200 == 0) MUTABLE.setTarget(i % 400 == 0 ? INCREMENT : TRIPLE);
            sum += acrossChange(i);
        }
        show("again and again", sum);

        spin("volatile, from another thread", n -> (int) VIA_VOLATILE.invokeExact(n), () -> VOLATILE.setTarget(INCREMENT));
        spin("switch point, from another thread", n -> (int) GUARDED.invokeExact(n), () -> SwitchPoint.invalidateAll(new SwitchPoint[] {SECOND}));
        spin("mutable, from another thread", n -> (int) VIA_MUTABLE.invokeExact(n), () -> {
            MUTABLE.setTarget(INCREMENT);
            MutableCallSite.syncAll(new MutableCallSite[] {MUTABLE});
        });
    }
}
