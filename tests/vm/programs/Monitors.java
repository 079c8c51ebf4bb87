// Monitors: deep recursion, contention, wait releasing every level, notify, and thread states.
// test: threads
import static kit.Kit.*;
import java.util.*;

public class Monitors {
    static final Object lock = new Object();
    static int counter, tickets, woken;

    static void nest(int levels, Action innermost) throws Throwable {
        synchronized (lock) { if (levels > 0) nest(levels - 1, innermost); else innermost.run(); }
    }
    static synchronized void bump() { counter++; }

    public static void main(String[] args) throws Throwable {
        int hash = lock.hashCode();
        Thread deep = start("deep", () -> {
            nest(600, () -> { while (tickets == 0) lock.wait(); tickets--; show("woke holding", Thread.holdsLock(lock)); });
            show("left holding", Thread.holdsLock(lock));
        });
        reach(deep, Thread.State.WAITING);
        synchronized (lock) {
            tickets++;
            lock.notify();
            reach(deep, Thread.State.BLOCKED);
            show("notified but locked out", deep.getState(), tickets, lock.hashCode() == hash);
        }
        deep.join();
        Thread[] waiters = new Thread[4];
        Arrays.setAll(waiters, i -> start("waiter", () -> { synchronized (lock) { while (tickets == 0) lock.wait(100_000); tickets--; woken++; } }));
        for (Thread waiter : waiters) reach(waiter, Thread.State.TIMED_WAITING);
        synchronized (lock) { tickets = 1; lock.notify(); }
        until(() -> { synchronized (lock) { return woken == 1; } });
        synchronized (lock) { show("notify", woken); tickets = 3; lock.notifyAll(); }
        join(waiters);
        show("notifyAll", woken, tickets, waiters[0].getState());
        Arrays.setAll(waiters, i -> start("adder", () -> {
            for (int n = 0; n < 50_000; n++) if (i % 2 == 0) bump(); else synchronized (Monitors.class) { counter++; }
        }));
        join(waiters);
        show("contended", counter, lock.hashCode() == hash);
        attempt("wait unowned", () -> lock.wait());
        attempt("negative timeout", () -> { synchronized (lock) { lock.wait(-1); } });
        attempt("timed out", () -> { synchronized (lock) { lock.wait(2); return Thread.holdsLock(lock); } });
        attempt("restart", () -> deep.start());
    }
}
