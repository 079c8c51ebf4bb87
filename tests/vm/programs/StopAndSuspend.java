// Thread.stop reaches a thread wherever it is and releases its locks; suspend holds it still.
// test: threads
import static kit.Kit.*;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.locks.LockSupport;

@SuppressWarnings({"deprecation", "removal"})
public class StopAndSuspend {
    static final Object LOCK = new Object();
    static volatile long progress;

    static int recurse(int n) { return n < 2 ? n : recurse(n - 1) + recurse(n - 2); }

    static void stop(String label, Thread.State state, Action forever) throws Exception {
        CountDownLatch inside = new CountDownLatch(1);
        Thread victim = start(label, () -> {
            try {
                synchronized (LOCK) {
                    inside.countDown();
                    while (true) forever.run();
                }
            } catch (ThreadDeath death) {
                show(label, death, Thread.holdsLock(LOCK));
            }
        });
        inside.await();
        Thread.sleep(20);
        reach(victim, state);
        victim.stop();
        victim.join();
        synchronized (LOCK) {
            show(" lock is free", victim.getState());
        }
    }

    static void suspend(String label, Action step) throws Exception {
        progress = 0;
        Thread victim = start(label, () -> {
            while (!Thread.currentThread().isInterrupted()) {
                step.run();
                progress++;
            }
        });
        until(() -> progress > 0);
        victim.suspend();
        long before = progress;
        System.gc();
        Thread.sleep(30);
        show(label, progress == before, victim.getStackTrace().length > 0);
        victim.resume();
        until(() -> progress > before);
        victim.interrupt();
        victim.join();
    }

    public static void main(String[] args) throws Exception {
        stop("empty loop", Thread.State.RUNNABLE, () -> { for (;;) {} });
        stop("recursion without loops", Thread.State.RUNNABLE, () -> recurse(90));
        stop("sleep", Thread.State.TIMED_WAITING, () -> Thread.sleep(1_000_000));
        stop("wait", Thread.State.WAITING, () -> LOCK.wait());
        stop("park", Thread.State.WAITING, () -> LockSupport.park());
        attempt("itself", () -> Thread.currentThread().stop());
        Thread ended = start("ended", () -> {});
        ended.join();
        attempt("ended", () -> { ended.stop(); ended.suspend(); ended.resume(); });
        suspend("computing", () -> recurse(10));
        suspend("yielding", () -> Thread.yield());
        suspend("parking", () -> LockSupport.parkNanos(100_000));
    }
}
