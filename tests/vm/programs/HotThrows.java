// Exceptions from hot code: handlers, traces through inlined frames, unlocking, and stack overflow.
// test: jit -Xss512k
import static kit.Kit.*;
import java.util.*;

public class HotThrows {
    static class Signal extends Exception { final int code; Signal(int code) { this.code = code; } }
    static int cleanups, depth;

    static int leaf(int i) throws Signal {
        if (i % 100_000 == 99_999) throw new Signal(i);
        if (i == 450_000) throw new IllegalStateException("once");
        return i & 15;
    }
    static synchronized int locked(int i) throws Signal { return leaf(i) + 1; }
    static int tidy(int i) throws Signal {
        try { return locked(i) * 2; } finally { cleanups++; }
    }
    static int often(int[] a, int i) {
        int stage = 0;
        try { stage = 1; int n = a[i & 63]; stage = 2; return 100 / n; } catch (RuntimeException e) { return -stage; }
    }
    static long recurse(long a, int n) { depth++; return n == 0 ? a : recurse(a * 3, n - 1) ^ a; }

    public static void main(String[] args) {
        long sum = 0;
        for (int i = 0; i < 500_000; i++) {
            try {
                sum += tidy(i);
            } catch (Signal | IllegalStateException e) {
                show("at " + i, e, sum, cleanups, Thread.holdsLock(HotThrows.class), frames(e.getStackTrace(), 9));
            }
        }
        int[] divisors = new int[62];
        Arrays.setAll(divisors, i -> i);
        for (int i = 0; i < 200_000; i++) sum += often(divisors, i);
        show("frequent throws", sum);
        for (int i = 0; i < 20_000; i++) sum += recurse(i, 20);
        for (int round = 0; round < 3; round++) {
            depth = 0;
            attempt("overflow", () -> recurse(1, -1));
            show(" recovered", depth > 500, recurse(sum, 100));
        }
    }
}
