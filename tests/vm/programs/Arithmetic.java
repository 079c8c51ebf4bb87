// Integer and floating-point opcodes at their corners: overflow, shifts, conversions, NaN, i = i++.
// test: core
import static kit.Kit.*;

public class Arithmetic {
    static int[] ints = {0, 1, -1, 33, -7, Integer.MIN_VALUE, Integer.MAX_VALUE};
    static long[] longs = {1, -1, 65, 0x1_0000_0001L, 0x20_0000_2000_0001L, Long.MIN_VALUE, Long.MAX_VALUE};
    static double[] reals = {0.0, -0.0, -2.5, 3e9, -1e19, 1e300, Double.MIN_VALUE, 1 / 0.0, Double.NaN};

    public static void main(String[] args) {
        int i = 0, j = 0, k = 5;
        i = i++;
        j = ++j + j++;
        k += k++ - --k * (k = 3);
        show("increments", i, j, k, i += 32767, i -= 129);
        int[] cells = {0, 1, 2};
        i = 0;
        cells[i++] = cells[i++] + cells[i];
        show("operand order", cells, i);
        for (int a : ints) {
            show("int " + a, -a, (byte) a, (short) a, (int) (char) a, (float) a, (double) a, (long) a);
            for (int b : ints) {
                show(" with " + b, a + b, a - b, a * b, a << b, a >> b, a >>> b, a & b, a | b, a ^ b, a < b, a >= b);
                explain(" divided", () -> a / b + " " + a % b);
            }
        }
        for (long a : longs) {
            show("long " + a, -a, (int) a, (float) a, (double) a);
            for (long b : longs) show(" with " + b, a + b, a - b, a * b, a / b, a % b, a << b, a >> b, a >>> b, a ^ b, a > b);
        }
        attempt("long by zero", () -> longs[0] % ints[0]);
        for (double a : reals) {
            float f = (float) a;
            show("real " + a, -a, -f, (int) a, (long) a, (int) f, (long) f, (byte) a, (int) (char) a, (double) f);
            for (double b : reals) {
                float g = (float) b;
                show(" with " + b, a + b, a - b, a * b, a / b, a % b, a < b, a > b, a == b, !(a >= b));
                show(" as floats", f + g, f - g, f * g, f / g, f % g, f <= g, f >= g, f != g);
            }
        }
        byte small = -1;
        small >>>= 1;
        char letter = 'a';
        letter *= 1000.5;
        show("compound narrowing", small, (int) letter);
    }
}
