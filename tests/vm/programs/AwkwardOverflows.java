// Stack overflow inside the VM's own work: linking, reflection, handles, natives and handlers.
// test: core stress=700 -Xss300k
import static java.lang.invoke.MethodType.methodType;
import static kit.Kit.*;
import java.lang.invoke.*;
import java.lang.reflect.Proxy;
import java.security.*;
import java.util.*;
import kit.Forge;

public class AwkwardOverflows {
    static final Object LOCK = new Object();
    static MethodHandle again;
    static Runnable proxy;

    static void viaHandle() throws Throwable { again.invokeExact(); }
    static synchronized void locked() { locked(); }
    static String viaConcat(Object o) { return "" + o; }
    static void viaLambda() { Optional.of(1).ifPresent(n -> viaLambda()); }

    @SuppressWarnings("removal")
    static Object privileged() {
        return AccessController.doPrivileged((PrivilegedAction<?>) AwkwardOverflows::privileged);
    }

    static long wide(long a, double b, Object c, long d, double e, Object f, long g, double h) {
        return a + wide(d, e, f, g, h, c, a, b) + d;
    }

    static void rethrowing() {
        try {
            rethrowing();
        } finally {
            Thread.holdsLock(LOCK);
        }
    }

    /** Tries {@code work} in each frame on the way back from the limit, until it has room. */
    static Object atTheBrink(Value work) throws Throwable {
        try {
            return atTheBrink(work);
        } catch (StackOverflowError e) {
            return work.get();
        }
    }

    static void brink(String label, Value work) throws Throwable {
        work.get(); // an overflow in a class's initialiser would spoil the class for good
        explain(label, () -> atTheBrink(work));
    }

    static void overflow(String label, Action action) {
        try {
            action.run();
        } catch (Throwable t) {
            while (t.getCause() != null) t = t.getCause();
            show(label, t.getClass());
        }
    }

    /** Loading a class loads its superclass first, and initialising it initialises that. */
    static Class<?> deepHierarchy(int depth) throws Exception {
        Forge forge = new Forge();
        for (int i = 0; i < depth; i++) forge.cls("C" + i, i == 0 ? Forge.OBJECT : "C" + (i - 1));
        return Class.forName("C" + (depth - 1), true, forge);
    }

    public static void main(String[] args) throws Throwable {
        again = MethodHandles.lookup().findStatic(AwkwardOverflows.class, "viaHandle",
                methodType(void.class));
        proxy = (Runnable) Proxy.newProxyInstance(null, new Class<?>[] {Runnable.class},
                (self, method, arguments) -> { proxy.run(); return null; });
        List<Object> ring = new ArrayList<>();
        ring.add(List.of(ring));
        overflow("handle", () -> viaHandle());
        overflow("proxy", () -> proxy.run());
        overflow("synchronized", () -> locked());
        show("released", Thread.holdsLock(AwkwardOverflows.class));
        overflow("concatenation", () -> viaConcat(new Object() {
            @Override public String toString() { return viaConcat(this); }
        }));
        overflow("lambda", () -> viaLambda());
        overflow("privileged", () -> privileged());
        overflow("many arguments", () -> wide(1, 2, LOCK, 3, 4, null, 5, 6));
        overflow("finally", () -> rethrowing());
        overflow("hashCode", () -> ring.hashCode());
        overflow("superclasses", () -> deepHierarchy(3000));
        show("a shallow hierarchy still loads", deepHierarchy(10));

        brink("collecting", () -> { System.gc(); return "collected"; });
        brink("stack trace", () -> new Throwable().getStackTrace().length > 100);
        brink("native", () -> StrictMath.sin(1));
        brink("loading", () -> Class.forName("java.util.BitSet"));
        byte[] file = new Forge().cls("Late", Forge.OBJECT).bytes();
        brink("defining",
                () -> Class.forName("Late", true, new Forge().define(file).getClassLoader()));
        brink("reflection", () -> String.class.getMethod("length").invoke("four"));
        brink("walking", () -> StackWalker.getInstance().walk(frames -> frames.count() > 100));
        brink("locking", () -> { synchronized (LOCK) { LOCK.wait(1); return "woke"; } });
        show("released", Thread.holdsLock(LOCK));
    }
}
