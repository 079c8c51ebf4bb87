// -Xms and -Xmx: growth, OutOfMemoryError caught and recovered from, huge arrays, and fragmentation.
// test: gc collects stress=500 -Xms6m -Xmx32m
import static kit.Kit.*;
import java.util.*;

public class HeapLimit {
    static int fill(int bytes) {
        Object[] chain = null;
        long held = 0;
        try {
            while (true) { chain = new Object[] {chain, new byte[bytes]}; held += bytes; }
        } catch (OutOfMemoryError e) {
            chain = null;
            return (int) (held >> 20);
        }
    }

    public static void main(String[] args) {
        Runtime runtime = Runtime.getRuntime();
        show("limits", runtime.maxMemory() <= 32 << 20, runtime.maxMemory() >= 14 << 20, runtime.totalMemory() < runtime.maxMemory(),
                runtime.freeMemory() <= runtime.totalMemory(), runtime == Runtime.getRuntime());
        for (int bytes : new int[] {500, 10_000, 200_000}) {
            int held = fill(bytes);
            show("filled with " + bytes, held >= 10, held < 32);
            churn(40);
        }
        explain("too big", () -> new byte[40 << 20].length);
        attempt("largest length", () -> new byte[Integer.MAX_VALUE].length);
        attempt("size overflows 32 bits", () -> new long[1 << 29].length);
        attempt("two dimensions", () -> new int[1 << 16][1 << 16].length);
        attempt("empty inner dimension", () -> new int[2][0][Integer.MAX_VALUE].length);
        byte[][] pieces = new byte[5000][];
        for (int i = 0; i < pieces.length; i++) Arrays.fill(pieces[i] = new byte[2000], (byte) i);
        System.gc();
        for (int i = 0; i < pieces.length; i++) if (i % 10 != 0) pieces[i] = null;
        long[] large = new long[1 << 20];
        long sum = 0;
        for (int i = 0; i < pieces.length; i += 10) sum = sum * 31 + pieces[i][1999];
        show("after fragmentation", sum, large.length, Arrays.stream(large).anyMatch(n -> n != 0));
    }
}
