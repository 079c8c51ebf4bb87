// Stack overflow in hot code: every handler runs once, every lock is released, and no store is lost.
// test: jit stress=1000 -Xss256k
import static kit.Kit.*;
import java.util.function.IntUnaryOperator;

public class HotOverflows {
    static final Object LOCK = new Object();
    static final int ENDLESS = Integer.MAX_VALUE;
    static int entered, left;
    static IntUnaryOperator self;

    static int withFinally(int depth) {
        entered++;
        try {
            return depth == 0 ? 0 : withFinally(depth - 1) + 1;
        } finally {
            left++;
        }
    }

    static synchronized int withLocks(int depth) {
        synchronized (LOCK) {
            return depth == 0 ? 0 : withLocks(depth - 1) + 1;
        }
    }

    /** Its locals must be whole in the handler, however near the limit that runs. */
    static int withLiveValues(int depth) {
        long a = depth * 3L, b = a ^ 0x5555, c = b * 7;
        double d = depth * 0.5;
        int[] local = {depth};
        try {
            synchronized (local) {
                return depth == 0 ? 0 : withLiveValues(depth - 1) + 1;
            }
        } catch (StackOverflowError e) {
            if (a != local[0] * 3L || c != (a ^ 0x5555) * 7 || d * 2 != depth) entered++;
            throw e;
        }
    }

    /** Overflows again in the deepest handlers. */
    static int withRetry(int depth) {
        try {
            return depth == 0 ? 0 : withRetry(depth - 1);
        } catch (StackOverflowError e) {
            return withFinally(20);
        }
    }

    static int ping(int depth) { return depth == 0 ? 0 : pong(depth, 1, 2, 3, 4, 5, 6); }

    static int pong(int depth, long a, long b, double c, double d, long e, long f) {
        return self.applyAsInt(depth - 1) + (int) (a + b + c + d + e + f);
    }

    static void overflow(String name, IntUnaryOperator recursion) {
        int sum = 0, overflows = 0;
        for (int round = 0; round < 12; round++) {
            for (int i = 0; i < 4000; i++) sum += recursion.applyAsInt(i % 16);
            try {
                sum += recursion.applyAsInt(ENDLESS);
            } catch (StackOverflowError e) {
                overflows++;
            }
        }
        show(name, sum, overflows, entered - left, Thread.holdsLock(LOCK), Thread.holdsLock(HotOverflows.class));
    }

    public static void main(String[] args) throws Exception {
        self = HotOverflows::ping;
        overflow("finally", HotOverflows::withFinally);
        overflow("locks", HotOverflows::withLocks);
        overflow("live values", HotOverflows::withLiveValues);
        overflow("retry", HotOverflows::withRetry);
        overflow("arguments on the stack", self);
        join(start("other", () -> overflow("locks in another thread", HotOverflows::withLocks)));
    }
}
