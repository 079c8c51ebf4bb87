// On-stack replacement with live values of every type, then branches that were never taken.
// test: jit
import static kit.Kit.*;

public class ColdBranches {
    static String report(long a, double b, String c, float d, int e) { return a + " " + b + " " + c + " " + d + " " + e; }
    static int rare(int i) { if (i == 700_001) System.gc(); return i == 700_001 ? -5 : i & 3; }
    static int choose(int n) {
        switch (n) { case 0: return 3; case 1: return 5; case 2: return 7; case 3: return 9; case -5: return 1 << 20; default: return -1; }
    }

    public static void main(String[] args) {
        long l = 1;
        double d = 0.25;
        float f = 1;
        byte b = 0;
        char c = 'a';
        Object shape = "text";
        int[] cells = new int[8];
        for (int outer = 0; outer < 3; outer++) {
            synchronized (cells) {
                for (int i = 0; i < 900_000; i++) {
                    l = l * 6364136223846793005L + (long) d * choose(rare(outer == 1 ? i : i & 0xffff));
                    d += i * 0.125;
                    f = f * 0.5f + i;
                    b += 3;
                    c += 7;
                    cells[i & 7] += shape instanceof String ? 1 : 2;
                    if (outer == 0 && i == 800_000) show("first exit", report(l, d, "s", f, rare(i)), b, (int) c);
                    if (outer == 2 && i == 850_000) shape = cells;
                }
                show("pass " + outer, l, d, f, b, (int) c, cells, Thread.holdsLock(cells));
            }
        }
        show("unlocked", Thread.holdsLock(cells));
    }
}
