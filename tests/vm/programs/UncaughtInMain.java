// An uncaught exception in main: its report, the wait for other threads, shutdown hooks and status 1.
// test: core stderr status=1
import static kit.Kit.*;

public class UncaughtInMain {
    static class Broken {
        static int value = parse();
        static int parse() { throw new IllegalArgumentException("bad \u00e9"); }
    }

    static void descend(int depth) {
        if (depth > 0) descend(depth - 1);
        try {
            Broken.value++;
        } catch (ExceptionInInitializerError e) {
            IllegalStateException outer = new IllegalStateException("outer", e);
            outer.addSuppressed(new Error("aside"));
            throw outer;
        }
    }

    public static void main(String[] args) throws Exception {
        Thread main = Thread.currentThread();
        Runtime.getRuntime().addShutdownHook(new Thread(() -> {
            show("hook", main.getState());
            attempt("late hook", () -> Runtime.getRuntime().addShutdownHook(new Thread()));
        }));
        Thread worker = new Thread(() -> { throw new UnsupportedOperationException("worker"); }, "worker");
        worker.start();
        worker.join();
        start("survivor", () -> { main.join(); show("outlived main", main.isAlive(), main.getThreadGroup()); });
        show("main", main.getName(), main.getPriority(), main.getThreadGroup().getName());
        descend(2);
    }
}
