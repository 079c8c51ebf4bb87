// StackOverflowError under -Xss: recovery, finally blocks, monitors, and thread stack sizes.
// test: core -Xss256k
import static kit.Kit.*;
import java.lang.reflect.*;

public class StackLimits {
    static int depth, unwound;
    static void dive() { depth++; dive(); }
    static void tidy() { depth++; try { tidy(); } finally { unwound++; } }
    static void locked(Object lock) { synchronized (lock) { locked(lock); } }
    static long sum(int n) { return n == 0 ? 0 : n + sum(n - 1); }
    static class Endless { Endless next = new Endless(); }
    static class Deep { static { dive(); } }
    public static void reflect() throws Throwable {
        try { StackLimits.class.getMethod("reflect").invoke(null); } catch (InvocationTargetException e) { throw e.getCause(); }
    }

    public static void main(String[] args) throws Exception {
        for (int round = 0; round < 3; round++) {
            depth = 0;
            try {
                dive();
            } catch (StackOverflowError e) {
                show("overflow", e.getMessage(), depth > 300, depth < 100_000, e.getStackTrace().length > 100, e.getStackTrace()[50]);
            }
        }
        depth = 0;
        attempt("finally", () -> tidy());
        show("every finally ran", depth == unwound);
        attempt("monitors", () -> locked(args));
        show("released", Thread.holdsLock(args));
        attempt("constructor", () -> new Endless());
        attempt("initialiser", () -> new Deep());
        try { new Deep(); } catch (NoClassDefFoundError e) { show("then", e); }
        try { reflect(); } catch (Throwable e) { show("through reflection", e.getClass()); }
        start("default", () -> attempt("other threads follow -Xss", () -> sum(100_000))).join();
        Thread roomy = new Thread(null, () -> attempt("own stack size", () -> sum(100_000)), "roomy", 128 << 20);
        roomy.start();
        roomy.join();
    }
}
