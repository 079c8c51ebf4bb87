// On-stack entry into nested loops while locks are held, and what the locks are afterwards.
// test: jit stress=1000
import static kit.Kit.*;

public class HotLockedLoops {
    static final int TRIPS = 500_000;
    static final Object OUTER = new Object(), INNER = new Object();
    static int guarded;

    static String held() {
        return Thread.holdsLock(OUTER) + " " + Thread.holdsLock(INNER) + " " + Thread.holdsLock(HotLockedLoops.class);
    }

    /** Each depth has its own lock, and the innermost loop gets hot first. */
    static synchronized long nested() {
        long sum = 0;
        for (int i = 0; i < 3; i++) {
            synchronized (OUTER) {
                double scale = i + 0.5;
                for (int j = 0; j < 2; j++) {
                    synchronized (INNER) {
                        for (int k = 0; k < TRIPS / 2; k++) sum += (long) (k * scale) ^ j;
                        show("innermost", held());
                    }
                    show("middle", held());
                }
            }
        }
        return sum;
    }

    static long recursive(int depth) {
        long sum = depth;
        synchronized (OUTER) {
            synchronized (OUTER) {
                for (int i = 0; i < TRIPS; i++) sum += i == TRIPS - 5 && depth > 0 ? recursive(depth - 1) : i;
            }
            show("once still", depth, held());
        }
        return sum;
    }

    static synchronized int leaveByException(int[] values) {
        int sum = 0;
        try {
            synchronized (OUTER) {
                for (int i = 0; ; i++) {
                    synchronized (INNER) {
                        for (int j = 0; j < 100; j++) sum += values[(i * 100 + j) / TRIPS];
                    }
                }
            }
        } finally {
            show("finally", sum, held());
        }
    }

    /** Only the frame's record of the lock keeps its object. */
    static long lockOnNothingElse() {
        long sum = 0;
        synchronized (new Object()) {
            for (int i = 0; i < TRIPS; i++) {
                sum += i;
                if (i == TRIPS - 9) System.gc();
            }
        }
        return sum;
    }

    static int contended() throws InterruptedException {
        Thread rival;
        synchronized (OUTER) {
            rival = start("rival", () -> { synchronized (OUTER) { guarded = -guarded; OUTER.notify(); } });
            reach(rival, Thread.State.BLOCKED);
            for (int i = 0; i < 2; i++) {
                for (int j = 0; j < TRIPS; j++) {
                    guarded++;
                    while (i == 1 && j == TRIPS / 2 && guarded > 0) OUTER.wait();
                }
            }
        }
        join(rival);
        return guarded;
    }

    public static void main(String[] args) throws Exception {
        show("nested", nested(), held());
        show("recursive", recursive(2), held());
        attempt("exception", () -> leaveByException(new int[] {1, 2}));
        show("after it", held());
        show("unnamed lock", lockOnNothingElse());
        show("contended", contended(), held());
        join(start("later", () -> {
            synchronized (OUTER) { synchronized (INNER) { synchronized (HotLockedLoops.class) { show("all are free", held()); } } }
        }));
    }
}
