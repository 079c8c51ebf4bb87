package kit;

import java.util.Arrays;
import java.util.StringJoiner;
import java.util.function.BooleanSupplier;

/** Printing, thread and collection utilities that the programs share. */
public final class Kit {
    public interface Action { void run() throws Throwable; }
    public interface Value { Object get() throws Throwable; }

    public static void show(String label, Object... values) {
        System.out.println(label.concat(": ").concat(Arrays.deepToString(values)));
    }

    /** Prints the result, or the class of what was thrown and of its cause. */
    public static void attempt(String label, Value value) {
        try {
            show(label, new Object[] {value.get()});
        } catch (Throwable t) {
            show(label, t.getCause() == null ? t.getClass().getName()
                    : t.getClass().getName() + " from " + t.getCause().getClass().getName());
        }
    }

    public static void attempt(String label, Action action) { attempt(label, () -> { action.run(); return "done"; }); }

    /** Prints the result, or what was thrown with its message. */
    public static void explain(String label, Value value) {
        try {
            show(label, new Object[] {value.get()});
        } catch (Throwable t) {
            show(label, t);
        }
    }

    public static void explain(String label, Action action) { explain(label, () -> { action.run(); return "done"; }); }

    /** The top frames, as method:line. */
    public static String frames(StackTraceElement[] trace, int count) {
        StringJoiner text = new StringJoiner(" < ");
        for (int i = 0; i < count && i < trace.length; i++) {
            text.add(trace[i].getMethodName() + ":" + trace[i].getLineNumber());
        }
        return text.toString();
    }

    public static Thread start(String name, Action action) {
        Thread thread = new Thread(() -> {
            try { action.run(); } catch (Throwable t) { show("unexpected in " + name, t); }
        }, name);
        thread.start();
        return thread;
    }

    public static void join(Thread... threads) throws InterruptedException {
        for (Thread thread : threads) thread.join();
    }

    public static void until(BooleanSupplier condition) throws InterruptedException {
        while (!condition.getAsBoolean()) Thread.sleep(1);
    }

    public static void reach(Thread thread, Thread.State state) throws InterruptedException {
        until(() -> thread.getState() == state);
    }

    /** Asks for collections until the condition holds; false when it never does. */
    public static boolean collectUntil(BooleanSupplier condition) throws InterruptedException {
        for (int round = 0; round < 60 && !condition.getAsBoolean(); round++) {
            System.gc();
            Thread.sleep(1 + 2 * round);
        }
        return condition.getAsBoolean();
    }

    public static volatile Object sink;

    /** Allocates short-lived garbage. */
    public static void churn(int mebibytes) {
        for (int i = 0; i < mebibytes * 1024; i++) sink = new byte[1000];
        sink = null;
    }
}
