// Class initialisation between threads: one runs it, the others wait, and a failure reaches them all.
// test: linking
import static kit.Kit.*;
import java.util.concurrent.*;
import java.util.concurrent.atomic.*;

public class InitLocking {
    static final CountDownLatch entered = new CountDownLatch(2), release = new CountDownLatch(1);
    static final AtomicInteger runs = new AtomicInteger(), passed = new AtomicInteger();
    static void hold() {
        runs.incrementAndGet();
        entered.countDown();
        try { release.await(); } catch (InterruptedException e) { throw new AssertionError(e); }
    }
    static class Slow {
        static int value = 1;
        static { for (int i = 0; i < 20_000; i++) read(); hold(); value = 42; }
        static int read() { return value; }
    }
    static class Doomed { static int value; static { hold(); if (value == 0) throw new IllegalStateException(); } }
    static class Heir extends Doomed {}
    static class Ping { static int value = Pong.value + 1; }
    static class Pong { static int value = Ping.value + 10; }

    public static void main(String[] args) throws Exception {
        String[] seen = new String[6];
        Thread[] threads = new Thread[6];
        for (int i = 0; i < 6; i++) {
            int id = i;
            if (i == 2) entered.await();
            threads[i] = start("user" + i, () -> {
                if (id == 4) Thread.currentThread().interrupt();
                try {
                    seen[id] = (id % 2 == 0 ? Slow.read() : Doomed.value) + " " + Thread.interrupted();
                } catch (LinkageError e) {
                    seen[id] = e.getClass().getName();
                }
                passed.incrementAndGet();
            });
        }
        Thread.sleep(100);
        show("while initialising", runs, passed);
        show("other classes go on", Ping.value, Pong.value);
        release.countDown();
        join(threads);
        show("afterwards", runs, passed, seen);
        explain("erroneous", () -> Doomed.value);
        try { new Heir(); } catch (LinkageError e) { show("its subclass", e.getClass()); }
        try { Class.forName("InitLocking$Heir"); } catch (LinkageError e) { show("subclass again", e.getClass()); }
    }
}
