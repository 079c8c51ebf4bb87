// Interrupts against sleep, wait, join, park and monitor entry; park permits; daemon threads at exit.
// test: threads
import static kit.Kit.*;
import java.util.*;
import java.util.concurrent.*;
import java.util.concurrent.locks.*;

public class Interrupts {
    static void probe(String label, Thread.State state, Action block) throws Exception {
        Action body = () -> { attempt(label, block); show(" flag", Thread.interrupted()); };
        Thread during = start(label, body);
        reach(during, state);
        during.interrupt();
        during.join();
        start(label, () -> { Thread.currentThread().interrupt(); body.run(); }).join();
    }

    public static void main(String[] args) throws Exception {
        Thread main = Thread.currentThread();
        probe("sleep", Thread.State.TIMED_WAITING, () -> Thread.sleep(Long.MAX_VALUE));
        probe("wait", Thread.State.WAITING, () -> { synchronized (args) { while (true) args.wait(); } });
        probe("join", Thread.State.WAITING, () -> main.join());
        probe("park", Thread.State.WAITING, () -> { while (!Thread.currentThread().isInterrupted()) LockSupport.park(); });
        probe("latch", Thread.State.TIMED_WAITING, () -> new CountDownLatch(1).await(1, TimeUnit.DAYS));
        Thread blocked;
        synchronized (args) {
            blocked = start("blocked", () -> { synchronized (args) { show("entered", Thread.currentThread().isInterrupted()); } });
            reach(blocked, Thread.State.BLOCKED);
            blocked.interrupt();
            Thread.sleep(20);
            show("still", blocked.getState());
        }
        blocked.join();
        LockSupport.unpark(main);
        Thread.sleep(1);
        synchronized (args) { args.wait(1); }
        LockSupport.park();
        LockSupport.parkUntil(1);
        LockSupport.parkNanos(-5);
        show("the permit survived sleep and wait");
        explain("negative sleep", () -> Thread.sleep(-1));
        for (Runnable forever : List.<Runnable>of(() -> { while (true) {} }, () -> { while (true) LockSupport.park("why"); })) {
            Thread daemon = new Thread(forever);
            daemon.setDaemon(true);
            daemon.start();
            show("daemon", daemon.isAlive(), daemon.getName());
        }
    }
}
