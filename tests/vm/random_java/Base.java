import java.lang.reflect.Array;
import java.util.Arrays;
import java.util.Random;

/** The state and the rounds of a random program. Its main runs the programs that are named. */
public abstract class Base {
    static final int INPUTS = 1024, RENEWAL_PERIOD = 16, METHODS = 4;
    static final Fault FAULT = new Fault(7);

    static final int[] int_inputs = new int[INPUTS];
    static final long[] long_inputs = new long[INPUTS];
    static final float[] float_inputs = new float[INPUTS];
    static final double[] double_inputs = new double[INPUTS];
    static final byte[] byte_inputs = new byte[INPUTS];
    static final short[] short_inputs = new short[INPUTS];
    static final char[] char_inputs = new char[INPUTS];
    static final boolean[] boolean_inputs = new boolean[INPUTS];

    static final int[][] int_arrays = {new int[120], new int[127], new int[133]};
    static final long[][] long_arrays = {new long[120], new long[127], new long[133]};
    static final float[][] float_arrays = {new float[120], new float[127], new float[133]};
    static final double[][] double_arrays = {new double[120], new double[127], new double[133]};
    static final byte[][] byte_arrays = {new byte[120], new byte[127], new byte[133]};
    static final short[][] short_arrays = {new short[120], new short[127], new short[133]};
    static final char[][] char_arrays = {new char[120], new char[127], new char[133]};
    static final boolean[][] boolean_arrays =
        {new boolean[120], new boolean[127], new boolean[133]};

    static final Object[] ALL_INPUTS = {int_inputs, long_inputs, float_inputs, double_inputs,
        byte_inputs, short_inputs, char_inputs, boolean_inputs};
    static final Object[][] ALL_ARRAYS = {int_arrays, long_arrays, float_arrays, double_arrays,
        byte_arrays, short_arrays, char_arrays, boolean_arrays};

    static int int_s, int_t;
    static long long_s, sum;
    static float float_s;
    static double double_s;
    static byte byte_s;
    static short short_s;
    static char char_s;
    static boolean boolean_s;
    static volatile int int_volatile;
    static volatile long long_volatile;
    static volatile double double_volatile;
    static Object escaped;

    static class Fields {
        int int_f, int_g;
        long long_f;
        float float_f;
        double double_f;
        byte byte_f;
        short short_f;
        char char_f;
        boolean boolean_f;
        volatile int int_v;
        volatile long long_v;
        volatile double double_v;

        final long digest() {
            return int_f + 3L * int_g + 5 * long_f + 7L * Float.floatToIntBits(float_f)
                + 11 * Double.doubleToLongBits(double_f) + 13 * byte_f + 17 * short_f + 19 * char_f
                + (boolean_f ? 23 : 0) + 29L * int_v + 31 * long_v + (long) double_v;
        }
    }

    static final class Fault extends RuntimeException {
        final int code;

        Fault(int code) {
            super(null, null, false, false);
            this.code = code;
        }
    }

    /** Only reads `f`, and is too large to inline. */
    static long survey(Fields f, int n) {
        long h = f.int_f;
        switch (n & 7) {
            case 0:
                h += (f.long_f ^ f.int_g * 3L)
                    + (f.int_f > f.long_f ? f.int_f >> 1 : f.long_f << 2);
                h ^= h * 37 + (long) f.long_f - (f.boolean_f ? f.char_f : f.short_f + f.byte_f);
                break;
            case 1:
                h += (f.long_f ^ f.int_g * 5L)
                    + (f.byte_f > f.float_f ? f.int_f >> 2 : f.long_f << 3);
                h ^= h * 41 + (long) f.float_f - (f.boolean_f ? f.char_f : f.short_f + f.byte_f);
                break;
            case 2:
                h += (f.long_f ^ f.int_g * 7L)
                    + (f.char_f > f.double_f ? f.int_f >> 3 : f.long_f << 4);
                h ^= h * 45 + (long) f.double_f - (f.boolean_f ? f.char_f : f.short_f + f.byte_f);
                break;
            case 3:
                h += (f.long_f ^ f.int_g * 9L)
                    + (f.short_f > f.int_f ? f.int_f >> 4 : f.long_f << 5);
                h ^= h * 49 + (long) f.int_f - (f.boolean_f ? f.char_f : f.short_f + f.byte_f);
                break;
            case 4:
                h += (f.long_f ^ f.int_g * 11L)
                    + (f.long_f > f.byte_f ? f.int_f >> 5 : f.long_f << 6);
                h ^= h * 53 + (long) f.byte_f - (f.boolean_f ? f.char_f : f.short_f + f.byte_f);
                break;
            case 5:
                h += (f.long_f ^ f.int_g * 13L)
                    + (f.float_f > f.char_f ? f.int_f >> 6 : f.long_f << 7);
                h ^= h * 57 + (long) f.char_f - (f.boolean_f ? f.char_f : f.short_f + f.byte_f);
                break;
            default:
                h += f.digest();
        }
        return h;
    }

    static {
        long[] wholes = {0, 1, -1, 2, 31, 32, 63, 64, 127, 128, -128, 255, 32767, -32768, 65535,
            Integer.MIN_VALUE, Integer.MAX_VALUE, 1L << 31, 1L << 32, Long.MIN_VALUE,
            Long.MAX_VALUE};
        double[] reals = {0.0, -0.0, 0.5, -0.5, 2.5, 0x1p31, -0x1p31, 0x1p63, 1e30, Double.NaN,
            Double.POSITIVE_INFINITY, Double.NEGATIVE_INFINITY, Double.MIN_VALUE, Float.MIN_VALUE,
            Double.MAX_VALUE};
        Random random = new Random(1);
        for (int i = 0; i < INPUTS; i++) {
            long whole = switch (random.nextInt(3)) {
                case 0 -> wholes[random.nextInt(wholes.length)];
                case 1 -> random.nextInt(40) - 8;
                default -> random.nextLong() >> random.nextInt(48);
            };
            // One NaN spoils a whole sum, so only the last quarter holds odd values.
            double real = i >= INPUTS * 3 / 4 && random.nextBoolean()
                ? reals[random.nextInt(reals.length)] : (random.nextInt(4001) - 2000) / 100.0;
            int_inputs[i] = (int) whole;
            long_inputs[i] = whole;
            float_inputs[i] = (float) real;
            double_inputs[i] = real;
            byte_inputs[i] = (byte) whole;
            short_inputs[i] = (short) whole;
            char_inputs[i] = (char) whole;
            boolean_inputs[i] = random.nextBoolean();
        }
    }

    /** Tells exceptions apart without their messages, which compiled code may leave out. */
    static int kind(RuntimeException e) {
        return e instanceof Fault fault ? fault.code : e.getClass().getName().hashCode();
    }

    private final long[] checksums = new long[METHODS];
    private final int[] throwCounts = new int[METHODS];

    /** Calls each method once. */
    abstract void step(int n);

    /** Replaces the program's shared objects, and gives a digest of the old ones. */
    abstract long renew(int n);

    final void returned(int method, long digest) {
        long mixed = (checksums[method] + digest) * 0x9e3779b97f4a7c15L + sum;
        checksums[method] = mixed ^ mixed >>> 29;
        sum = 0;
    }

    final void threw(int method, RuntimeException e) {
        throwCounts[method]++;
        returned(method, kind(e));
    }

    private static long digestStatics() {
        Object[] values = {int_s, int_t, long_s, float_s, double_s, byte_s, short_s, char_s,
            boolean_s, int_volatile, long_volatile, double_volatile};
        return Arrays.hashCode(values);
    }

    /** Values drift towards zero or NaN, where they would hide faults. */
    private static void refill(int n) {
        for (int type = 0; type < ALL_ARRAYS.length; type++) {
            for (Object array : ALL_ARRAYS[type]) {
                int length = Array.getLength(array);
                System.arraycopy(ALL_INPUTS[type], n * length / 7 % (INPUTS - length), array, 0,
                                 length);
            }
        }
        int at = n % INPUTS;
        int_s = int_t = int_volatile = int_inputs[at];
        long_s = long_volatile = long_inputs[at];
        double_s = double_volatile = double_inputs[at];
        float_s = float_inputs[at];
        byte_s = byte_inputs[at];
        short_s = short_inputs[at];
        char_s = char_inputs[at];
        boolean_s = boolean_inputs[at];
    }

    final void run(int rounds) {
        long state = 0;
        for (int n = 0; n < rounds; n++) {
            if (n % RENEWAL_PERIOD == 0) {
                refill(n);
                state = state * 31 + renew(n);
            }
            step(n);
            if (n % RENEWAL_PERIOD == RENEWAL_PERIOD - 1)
                state = state * 31 + digestStatics();
        }
        for (int i = 0; i < METHODS; i++)
            System.out.println("m" + i + " " + checksums[i] + ", threw " + throwCounts[i]);
        System.out.println("state " + state + " " + Arrays.deepHashCode(ALL_ARRAYS));
    }

    public static void main(String[] names) throws ReflectiveOperationException {
        for (String name : names) {
            System.out.println("== " + name);
            Class.forName(name).getMethod("main", String[].class).invoke(null, (Object) names);
        }
    }
}
