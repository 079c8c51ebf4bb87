// Threads that reach a class at once, by each kind of instruction, all wait for its initialiser,
// even at a site that the initialising thread has already run.
// test: threads
import static kit.Kit.*;
import java.util.*;
import java.util.concurrent.*;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.IntUnaryOperator;
import kit.Copier;

public class InitRaces {
    public static final AtomicInteger RUNS = new AtomicInteger();
    static final int WAYS = 5, ROUNDS = 40;

    public static class Subject {
        static int value = -1, written;
        final int seen = value;

        static {
            RUNS.incrementAndGet();
            for (int i = 0; i < 3 * WAYS; i++) new User().applyAsInt(i % WAYS);
            for (int i = 0; i < 20; i++) Thread.yield();
            written = 0;
            value = 42;
        }

        static int value() { return value; }
        static int twice() { return value + value; }
    }

    public static class User implements IntUnaryOperator {
        @Override public int applyAsInt(int way) {
            return switch (way) {
                case 0 -> Subject.value;
                case 1 -> Subject.value();
                case 2 -> Subject.twice() / 2;
                case 3 -> new Subject().seen;
                default -> {
                    Subject.written = 42;
                    Thread.yield();
                    yield Subject.written;
                }
            };
        }
    }

    public static void main(String[] args) throws Exception {
        Set<Integer> seen = new ConcurrentSkipListSet<>();
        for (int round = 0; round < ROUNDS; round++) {
            IntUnaryOperator user = new Copier("copy", "InitRaces$Subject", "InitRaces$User")
                    .make("InitRaces$User");
            CyclicBarrier together = new CyclicBarrier(WAYS);
            Thread[] threads = new Thread[WAYS];
            Arrays.setAll(threads, way -> start("user", () -> {
                together.await();
                seen.add(user.applyAsInt(way));
            }));
            join(threads);
        }
        show("values seen", seen);
        show("initialisers run", RUNS);
    }
}
