// Classes die although their code was hot and inlined into code that lives, which then meets others.
// test: jit collects stress=1000 -Xmx64m
import static kit.Kit.*;
import java.lang.invoke.MethodHandles;
import java.lang.ref.*;
import java.util.function.IntUnaryOperator;
import kit.*;

public class HotUnloading {
    static final int TRIPS = 150_000;
    static Object current;

    public abstract static class Shape { public abstract int area(int n); }

    public static class Adder extends Shape implements IntUnaryOperator {
        static final int[] TABLE = {3, 5};
        public int area(int n) { return n + TABLE[n & 1]; }
        public int applyAsInt(int n) { return new int[] {n}[0] + "adder".length(); }
    }

    public static class Scaler extends Shape implements IntUnaryOperator {
        long padding = 7;
        public int area(int n) { return n * (int) padding; }
        public int applyAsInt(int n) { return -n; }
    }

    /** While it runs, nothing but its frame needs the class. */
    public static class Runner implements Runnable {
        static int step = 3;

        public void run() { show("ran to the end", count()); }

        static long count() {
            long sum = 0;
            for (int i = 0; i < 4 * TRIPS; i++) {
                sum += step;
                if (i == 4 * TRIPS - 10) System.gc();
            }
            return sum;
        }
    }

    static int use(Object guest, int n) { return ((Shape) guest).area(n) + ((IntUnaryOperator) guest).applyAsInt(n); }

    static Class<?> load(String simpleName, boolean isHidden) throws Exception {
        String name = "HotUnloading$" + simpleName;
        if (!isHidden) return new Copier("guest", name).loadClass(name);
        try (var file = HotUnloading.class.getResourceAsStream(name + ".class")) {
            return MethodHandles.lookup().defineHiddenClass(file.readAllBytes(), true).lookupClass();
        }
    }

    static Reference<?> install(String name, boolean isHidden) throws Exception {
        current = load(name, isHidden).getConstructor().newInstance();
        return new WeakReference<>(current.getClass());
    }

    static long heat() {
        long sum = 0;
        for (int i = 0; i < TRIPS; i++) sum += use(current, i);
        return sum;
    }

    public static void main(String[] args) throws Exception {
        for (int round = 0; round < 8; round++) {
            Reference<?> watched = install(round % 2 == 0 ? "Adder" : "Scaler", round >= 4);
            long sum = heat();
            current = null;
            show("round " + round, sum, collectUntil(() -> watched.refersTo(null)));
        }
        Reference<?> runner = install("Runner", false);
        join(start("runner", () -> {
            Runnable task = (Runnable) current;
            current = null;
            task.run();
        }));
        show("runner unloaded", collectUntil(() -> runner.refersTo(null)));
    }
}
