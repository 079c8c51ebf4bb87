// Code that gets hot while a class is being initialised must not take the class for ready.
// test: jit stress=1000
import static kit.Kit.*;

public class HotInitializers {
    static final int TRIPS = 250_000;

    static long readFinals() { return Finals.LATE + (Finals.TABLE == null ? 0 : Finals.TABLE[0]); }

    /** Its final fields are read, hot, before they are set. */
    static class Finals {
        static final long BEFORE = heat();
        static final int LATE = Integer.parseInt("7");
        static final long BETWEEN = heat();
        static final int[] TABLE = {100};
        static final long INLINE;

        static {
            long sum = 0;
            for (int i = 0; i < TRIPS; i++) sum += readFinals() ^ i;
            INLINE = sum;
        }

        static long heat() {
            long sum = 0;
            for (int i = 0; i < TRIPS; i++) sum += readFinals();
            return sum;
        }
    }

    static int stage;
    static Thread[] visitors;

    static int read() { return Slow.value; }
    static int call() { return Slow.constant() + stage; }
    static int make() { return new Slow().own + stage; }

    /** Other threads run the code that its initialiser made hot, and must wait all the same. */
    static class Slow {
        static int value = 1;
        int own = 20;

        static int constant() { return 10; }

        static {
            long sum = 0;
            for (int i = 0; i < TRIPS; i++) sum += read() + call() + make();
            show("while initialising", sum);
            for (Thread visitor : visitors) visitor.start();
            try {
                Thread.sleep(100);
            } catch (InterruptedException e) {
                throw new AssertionError(e);
            }
            value = stage = 2;
        }
    }

    static int readDoomed() { return Doomed.value; }
    static int callDoomed() { return Doomed.constant(); }
    static Object makeDoomed() { return new Doomed(); }

    static class Doomed {
        static int value = 1;

        static int constant() { return 10; }

        static {
            int sum = 0;
            for (int i = 0; i < TRIPS; i++) sum += readDoomed() + callDoomed() + (makeDoomed() == null ? 1 : 0);
            if (sum > 0) throw new IllegalStateException();
        }
    }

    public static void main(String[] args) throws Exception {
        show("finals", Finals.BEFORE, Finals.BETWEEN, Finals.INLINE, Finals.heat());

        int[] seen = new int[3];
        visitors = new Thread[] {new Thread(() -> seen[0] = read()), new Thread(() -> seen[1] = call()), new Thread(() -> seen[2] = make())};
        read();
        join(visitors);
        show("other threads saw", seen);

        attempt("first use", () -> readDoomed());
        int failures = 0;
        for (int i = 0; i < 3000; i++) {
            try {
                sink = i % 3 == 0 ? (Object) readDoomed() : i % 3 == 1 ? (Object) callDoomed() : makeDoomed();
            } catch (NoClassDefFoundError e) {
                failures++;
            }
        }
        show("later uses that fail", failures);
    }
}
