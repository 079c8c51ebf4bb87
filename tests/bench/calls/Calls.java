import java.util.*;

/** Named calls, and the nanoseconds that each takes at best. */
class Calls {
    interface Call { long run() throws Exception; }

    static final long NANOS_FOR_EACH = 400_000_000, SAMPLE_NANOS = 2_000_000;
    static final Map<String, Call> CALLS = new LinkedHashMap<>();
    static final Random RANDOM = new Random(1);
    static volatile long sink;
    static Object kept;

    static long keep(Object result) {
        kept = result;
        return 0;
    }

    static long time(Call call, int count) throws Exception {
        long sum = 0, start = System.nanoTime();
        for (int i = 0; i < count; i++) sum += call.run();
        sink = sum;
        return System.nanoTime() - start;
    }

    static void timeAll(String pattern) throws Exception {
        for (var entry : CALLS.entrySet()) {
            if (!entry.getKey().matches(pattern)) continue;
            double best = Double.MAX_VALUE;
            int count = 1;
            for (long spent = 0, nanos; spent < NANOS_FOR_EACH; spent += nanos) {
                nanos = time(entry.getValue(), count);
                if (nanos < SAMPLE_NANOS) count *= 2;
                else best = Math.min(best, (double) nanos / count);
            }
            System.out.println(entry.getKey() + " " + best);
        }
    }
}
