// Methods become hot while the heap is full, so the compiler meets constants that it cannot make.
// test: jit collects stress=5000 -Xmx16m
import static kit.Kit.*;

public class CompilingInFullHeap {
    record Pair(int a, long b) {}

    static Object[] ballast;

    static long step(long sum, int i, boolean isRare) {
        if (isRare) return sum + "not yet a string".length() + new Pair[i % 3][2].length + (sum + "!").length();
        return sum * 31 + i;
    }

    static long run(boolean isRare) {
        long sum = 0;
        for (int i = 0; i < 100_000; i++) sum = step(sum, i, isRare && i % 1000 == 0);
        return sum;
    }

    static void fill(int size) {
        try {
            while (true) ballast = new Object[] {ballast, new byte[size]};
        } catch (OutOfMemoryError e) {
            if (size > 0) fill(size / 64);
        }
    }

    public static void main(String[] args) {
        long sum = 0;
        fill(1 << 12);
        for (int round = 0; round < 10; round++) sum += run(false);
        ballast = null;
        show("sums", sum, run(true));
    }
}
