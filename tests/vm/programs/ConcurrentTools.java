// java.util.concurrent under load: pools, queues, maps, barriers, fork/join and futures.
// test: threads
import static kit.Kit.*;
import java.util.*;
import java.util.concurrent.*;
import java.util.concurrent.atomic.*;
import java.util.concurrent.locks.*;
import java.util.stream.*;

public class ConcurrentTools {
    static class Fib extends RecursiveTask<Integer> {
        final int n;
        Fib(int n) { this.n = n; }
        protected Integer compute() {
            if (n < 2) return n;
            ForkJoinTask<Integer> left = new Fib(n - 1).fork();
            return new Fib(n - 2).compute() + left.join();
        }
    }

    public static void main(String[] args) throws Exception {
        ExecutorService pool = Executors.newFixedThreadPool(4);
        var queue = new ArrayBlockingQueue<Integer>(16);
        var counts = new ConcurrentHashMap<Integer, Long>();
        var adder = new LongAdder();
        var laps = new AtomicInteger();
        var barrier = new CyclicBarrier(4, laps::incrementAndGet);
        List<Callable<Integer>> jobs = new ArrayList<>();
        for (int t = 0; t < 4; t++) {
            boolean producer = t < 2;
            jobs.add(() -> {
                for (int i = 0; i < 5000; i++) {
                    if (producer) queue.put(i); else { int n = queue.take(); counts.merge(n % 7, (long) n, Long::sum); adder.add(n); }
                    if (i % 500 == 499) barrier.await();
                }
                return producer ? 1 : 2;
            });
        }
        for (Future<Integer> result : pool.invokeAll(jobs)) show("job", result.get());
        show("totals", new TreeMap<>(counts), adder, laps, queue.size());
        explain("failed task", () -> pool.submit(() -> 1 / args.length).get());
        show("futures", CompletableFuture.supplyAsync(() -> 6, pool).thenCombine(CompletableFuture.supplyAsync(() -> 7), (a, b) -> a * b).get());
        attempt("timeout", () -> new CompletableFuture<>().get(5, TimeUnit.MILLISECONDS));
        show("fork/join", new ForkJoinPool(3).invoke(new Fib(20)), LongStream.range(0, 200_000).parallel().map(n -> n * n).sum());
        pool.execute(() -> LockSupport.parkNanos(1));
        pool.shutdown();
        show("shut down", pool.awaitTermination(100, TimeUnit.SECONDS), pool.isTerminated());
        attempt("rejected", () -> pool.execute(() -> {}));
    }
}
