package kit;

import java.util.Arrays;

/** Condenses many results into one line. With -Dverbose=true each is printed, to find a fault. */
public final class Checksum {
    private static final boolean VERBOSE = Boolean.getBoolean("verbose");
    private static long sum;
    private static int count;

    public static void add(Object value) {
        if (VERBOSE) Kit.show("  ", new Object[] {value});
        sum = (sum ^ sum >>> 29 ^ hash(value)) * 0x9E3779B97F4A7C15L + 1;
        count++;
    }

    /** Prints the sum of what was added since the last report. */
    public static void report(String label) {
        Kit.show(label, count, Long.toHexString(sum));
        sum = count = 0;
    }

    /** Depends on no identity, nor on which NaN it is. */
    private static long hash(Object value) {
        if (value == null) return -1;
        if (value instanceof Long number) return number;
        if (value instanceof Double number) return Double.doubleToLongBits(number);
        if (value instanceof Number || value instanceof Character || value instanceof Boolean) {
            return value.hashCode();
        }
        if (value.getClass().isArray()) return Arrays.deepHashCode(new Object[] {value});
        return value.toString().hashCode();
    }
}
