/** Until its input ends, a thread runs outer, which has middle and inner inlined, each under a lock. */
public class Inlined {
    static final class OuterLock {}

    static final class MiddleLock {
        synchronized long middle(long x) {
            return inner(x, 1000);
        }
    }

    static final OuterLock OUTER = new OuterLock();
    static final MiddleLock MIDDLE = new MiddleLock();
    static volatile long calls;

    static long inner(long x, int turns) {
        while (turns-- > 0)
            x += x >>> 3;
        return x;
    }

    static long outer(long x) {
        synchronized (OUTER) {
            return MIDDLE.middle(x);
        }
    }

    static void work() {
        for (;;)
            outer(calls++);
    }

    public static void main(String[] args) throws Exception {
        Thread worker = new Thread(Inlined::work, "worker");
        worker.setDaemon(true);
        worker.start();
        while (calls < 50_000)
            Thread.sleep(10);
        System.out.println("hot");
        System.in.read();
    }
}
