// Two thousand threads that are alive at once, and that lock, allocate and wait through collections.
// test: threads stress=20000
import static kit.Kit.*;

import java.util.*;
import java.util.concurrent.*;

public class ManyThreads {
    static final int COUNT = 2000, ROUNDS = 3;
    static long total;

    static void work(int id, CyclicBarrier barrier) throws Exception {
        List<String> kept = new ArrayList<>();
        for (int round = 0; round < ROUNDS; round++) {
            for (int i = 0; i < 20; i++) kept.add(id + "/" + i);
            barrier.await();
            synchronized (ManyThreads.class) {
                total += kept.hashCode();
            }
        }
    }

    public static void main(String[] args) throws Exception {
        CyclicBarrier barrier = new CyclicBarrier(COUNT, System::gc);
        Thread[] threads = new Thread[COUNT];
        for (int i = 0; i < COUNT; i++) {
            int id = i;
            threads[i] = start("worker", () -> work(id, barrier));
        }
        join(threads);
        show("total", total);
    }
}
