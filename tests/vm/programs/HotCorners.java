// Algebra that an optimiser must not apply: overflow, division by constants, NaN and negative zero.
// test: jit
import static kit.Kit.*;

public class HotCorners {
    static long ints(int x, int y) {
        return (x + 1 > x ? 1 : 0) + (x - y < 0 == x < y ? 2 : 0) + 3L * (x * 2 / 2) + 5L * (x / 8) + 7L * (x % 8) + 11L * (x / -7)
                + 13L * (x / (y | 1)) + 17L * (x % (y | 1)) + 19L * Math.abs(x) + 23L * (x << 33 >> 1) + 29L * (x >>> y) + (long) (x * y)
                + Integer.numberOfLeadingZeros(x) + Integer.numberOfTrailingZeros(y) + (byte) x + (char) y;
    }
    static long longs(long x, long y) {
        return x / 10 + x % 1024 * 3 + x / (y | 1) * 5 + (x << y) + (x >>> 64) + (int) x * 7L + Math.multiplyHigh(x, y)
                + Long.compare(x, y) + x / Long.MIN_VALUE + Long.bitCount(x) + (x & 0xffffffffL) + (x & 0x80000000);
    }
    static double[] reals(double x, double y) {
        return new double[] {x + 0.0, x * 0.0, x - x, 0.0 - x, x / 10, x + y - y, x * y + 1, Math.min(x, y), Math.max(x, y), Math.abs(x),
            x == x ? 1 : 0, !(x < y) ? 1 : 0, x >= y ? 1 : 0, (int) x, (long) y, (float) x, Math.round(x), Math.floor(x), x % 2};
    }

    public static void main(String[] args) {
        long sum = 0;
        for (int i = 1; i < 200_000; i++) sum += ints(i, i % 50 + 1) + longs(i * 977L, i) + (long) reals(i * 0.37, 9000.5)[6];
        show("warm", sum);
        for (long x : new long[] {0, -1, -9, Integer.MIN_VALUE, Integer.MAX_VALUE, Long.MIN_VALUE, Long.MAX_VALUE}) {
            for (long y : new long[] {0, -1, 32, Integer.MIN_VALUE}) show(x + ", " + y, ints((int) x, (int) y), longs(x, y));
        }
        for (double x : new double[] {0.0, -0.0, -0.5, 0.49999999999999994, 0.1, 1e19, -1 / 0.0, Double.NaN}) {
            for (double y : new double[] {0.0, -10, 1e300, Double.NaN}) show(x + ", " + y, reals(x, y));
        }
    }
}
