// Range, null, cast and store checks that fail only after a loop is hot, leaving exact partial effects.
// test: jit
import static kit.Kit.*;
import java.util.*;

public class LateChecks {
    static int done;
    static void copy(int[] from, int[] to, int start, int end, int shift) {
        for (int i = start; i < end; i++) { done++; to[i] = from[i + shift] + 1; }
    }
    static void down(int[] a, int start, int end) { for (int i = start; i >= end; i -= 3) { a[i] = -i; done++; } }
    static void store(Object[] to, Object[] from) { for (int i = 0; i < from.length; i++) { to[i] = from[i]; done += ((String) to[i]).length(); } }
    static void divide(int[] a, int by, int count) { for (int i = 0; i < count; i++) { done++; a[i] = 1000 / by; } }

    static void probe(String label, int[] state, Runnable action) {
        done = 0;
        Arrays.setAll(state, i -> i * i);
        attempt(label, () -> action.run());
        show(" effects", done, Arrays.hashCode(state));
    }

    public static void main(String[] args) {
        int[] a = new int[40], b = new int[40];
        Object[] words = {"a", "bb", "ccc"};
        for (int i = 0; i < 30_000; i++) { copy(a, b, 0, 38, i & 1); down(a, 39, 0); store(new Object[3], words); divide(a, i + 1, 20); }
        probe("past the end", b, () -> copy(a, b, 0, 40, 5));
        probe("before the start", b, () -> copy(a, b, 0, 40, -1));
        probe("index overflows", b, () -> copy(a, b, 1, 40, Integer.MAX_VALUE));
        probe("limit is the largest int", b, () -> copy(a, b, 30, Integer.MAX_VALUE, 0));
        probe("aliased", b, () -> copy(b, b, 1, 40, -1));
        probe("null, no trips", b, () -> copy(null, null, 5, 5, 0));
        probe("null", b, () -> copy(a, null, 0, 5, 0));
        probe("downwards", b, () -> down(b, 38, Integer.MIN_VALUE));
        probe("zero, no trips", b, () -> divide(b, 0, 0));
        probe("zero", b, () -> divide(b, 0, 9));
        probe("store check", b, () -> store(new String[3], new Object[] {"one", 2, "three"}));
        probe("cast", b, () -> store(new Object[3], new Object[] {"one", "two", 3}));
        probe("null element", b, () -> store(new String[3], new Object[] {"one", null}));
    }
}
