// Array accesses and switches at the ends of their ranges, with constant and variable operands.
// test: core
import static kit.Kit.*;
import kit.Edges;

public class IndexEdges {
    static int top(int key) {
        return switch (key) {
            case Integer.MAX_VALUE - 2 -> 1;
            case Integer.MAX_VALUE - 1 -> 2;
            case Integer.MAX_VALUE -> 3;
            default -> 0;
        };
    }

    static int bottom(int key) {
        return switch (key) {
            case Integer.MIN_VALUE -> 1;
            case Integer.MIN_VALUE + 1 -> 2;
            case Integer.MIN_VALUE + 2 -> 3;
            default -> 0;
        };
    }

    static int sparse(int key) {
        return switch (key) {
            case Integer.MIN_VALUE -> 1;
            case -129 -> 2;
            case 0 -> 3;
            case 65536 -> 4;
            case Integer.MAX_VALUE -> 5;
            default -> 0;
        };
    }

    static void access(int i) {
        explain("boolean", () -> (new boolean[2])[i] ^= true);
        explain("byte", () -> (new byte[] {-1, 127})[i] += 1);
        explain("char", () -> (int) --(new char[2])[i]);
        explain("short", () -> (new short[] {-1, 32767})[i] += 1);
        explain("int", () -> (new int[2])[i] = 5);
        explain("long", () -> (new long[2])[i] = -1L);
        explain("float", () -> (new float[2])[i]++);
        explain("double", () -> (new double[2])[i] = -0.0);
        explain("index before type", () -> ((Object[]) new String[2])[i] = 1);
        explain("index plus one", () -> (new int[] {7, 8})[i + 1]);
        explain("index minus one", () -> (new byte[] {7, 8})[i - 1]);
    }

    public static void main(String[] args) {
        for (int key : Edges.INTS) show("switch " + key, top(key), bottom(key), sparse(key));
        for (int i : new int[] {0, 1, 2, -1, 1 << 29, Integer.MAX_VALUE, Integer.MIN_VALUE}) {
            access(i);
        }
        long[] longs = {1, 2}, none = null;
        explain("constant", () -> longs[1]);
        explain("constant past the end", () -> longs[2]);
        explain("negative constant", () -> longs[-1] = 3);
        explain("constant that wraps when scaled", () -> longs[1 << 29]);
        explain("null before index", () -> none[-1]);
        explain("value before null", () -> none[0] = 1 / (longs[0] - 1));
        for (int length : new int[] {0, -1, Integer.MIN_VALUE}) {
            explain("new", () -> new byte[length].length);
            explain("new objects", () -> new String[length].length);
            explain("inner length of an empty array", () -> new int[0][length].length);
        }
    }
}
