// One thread loads an overriding class while others run, compile or block in code that assumed none.
// test: jit stress=1000
import static kit.Kit.*;
import java.util.concurrent.*;
import java.util.concurrent.atomic.AtomicInteger;
import kit.Copier;

public class RacingOverrides {
    static final String NAME = "RacingOverrides$";

    /** In every class, each method gives `kind`; a stale binding gives another class's number. */
    public static class Base {
        public int kind = 1;
        public int virtual() { return 1; }
    }

    public interface Face { int abstractOne(); default int defaulted() { return 1; } }
    public static class Only extends Base implements Face { public int abstractOne() { return 1; } }

    public static class Late extends Only {
        { kind = 2; }
        public int virtual() { return 2; }
        public int abstractOne() { return 2; }
        public int defaulted() { return 2; }
    }

    /** Copied with its classes for each race, so that each starts with no override loaded. */
    public static class Race implements Callable<Integer> {
        volatile Only current = new Only();
        final AtomicInteger mistakes = new AtomicInteger();
        final CountDownLatch published = new CountDownLatch(1);
        final Semaphore running = new Semaphore(0);
        final int warmUp;

        public Race(int warmUp) { this.warmUp = warmUp; }

        int check() {
            Only seen = current;
            Face face = seen;
            int kind = seen.kind;
            if (((Base) seen).virtual() != kind || face.abstractOne() != kind || face.defaulted() != kind
                    || (seen.getClass() == Only.class) != (kind == 1)) {
                mistakes.incrementAndGet();
            }
            return kind;
        }

        void spin() {
            for (int i = 0; check() == 1; i++) if (i == warmUp) running.release();
        }

        /** Its frame is below a wait when the class arrives. */
        void block() throws InterruptedException {
            for (int i = 0; check() == 1; i++) {
                if (i != warmUp) continue;
                running.release();
                published.await();
            }
        }

        public Integer call() throws Exception {
            Thread[] threads = {start("spinner", this::spin), start("blocker", this::block)};
            running.acquire(threads.length);
            current = (Only) Class.forName(NAME + "Late").getConstructor().newInstance();
            published.countDown();
            join(threads);
            return mistakes.get();
        }
    }

    public static void main(String[] args) throws Exception {
        for (int warmUp = 100; warmUp < 300_000; warmUp += warmUp / 2) {
            ClassLoader loader = new Copier("race", NAME + "Base", NAME + "Face", NAME + "Only", NAME + "Late", NAME + "Race");
            Callable<?> race = (Callable<?>) loader.loadClass(NAME + "Race").getConstructor(int.class).newInstance(warmUp);
            show("mistakes after " + warmUp, race.call());
        }
    }
}
