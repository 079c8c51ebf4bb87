import java.io.BufferedReader;
import java.io.InputStreamReader;
import java.lang.ref.WeakReference;
import java.util.List;

/** What test_tracing.py traces. The first argument names the part to run. */
public class Lesson {
    enum Suit { HEARTS }

    record Point(int x, int y) {
        @Override
        public String toString() {
            throw new AssertionError("the tracer ran Java code");
        }
    }

    static void take(boolean z, char c, long j, float f, double d, Object... rest) {
    }

    static void show(Object value) {
    }

    static void values() {
        take(true, 'a', 1L << 40, 1.5f, 1e-7, "text", null);
        show(new Point(1, 2));
        show(new int[10]);
        show(new long[2][1]);
        show(Suit.HEARTS);
        show(7);
        show(String[].class);
        show("x".repeat(100));
        show("\u001b[2J\n\"\u202e\ud800 \u00e9\ud83d\ude00");
    }

    static int factorial(int n) {
        return n < 2 ? 1 : n * factorial(n - 1);
    }

    static int divide(int a, int b) {
        return a / b;
    }

    static int recover() {
        try {
            return divide(1, 0);
        } catch (ArithmeticException e) {
            return -1;
        }
    }

    static boolean forget() {
        Point kept = new Point(1, 2), dropped = new Point(3, 4);
        WeakReference<Point> weak = new WeakReference<>(dropped);
        System.gc();
        show(kept);
        return weak.get() == null;
    }

    static long shuffle(long[] cells) {
        boolean isDone = cells.length > 0;
        return cells[0]++;
    }

    static void threads() throws InterruptedException {
        Thread worker = new Thread(() -> factorial(1), "worker");
        factorial(0);
        worker.start();
        worker.join();
    }

    public static void main(String[] args) throws Exception {
        switch (args[0]) {
            case "values" -> values();
            case "factorial" -> System.out.println(factorial(3));
            case "twice" -> List.of(1, 2).forEach(n -> System.out.println(divide(4, n)));
            case "recover" -> recover();
            case "forget" -> System.out.println(forget());
            case "shuffle" -> shuffle(new long[] {7});
            case "threads" -> threads();
            default -> System.out.println(
                    "read " + new BufferedReader(new InputStreamReader(System.in)).readLine());
        }
    }
}
