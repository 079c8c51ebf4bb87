// Objects that seem not to escape must be rebuilt when they do: rare paths, cycles, locks and hashes.
// test: jit stress=500
import static kit.Kit.*;

public class RareEscape {
    static class Point { int x; long y; double z; Point link; Point(int x) { this.x = x; y = x * 3L; z = x / 4.0; } }
    static Point kept;
    static Object[] keptArray;
    static final int LATE = 299_990;

    static long plain(int i) {
        Point p = new Point(i);
        p.y += 5;
        if (i == LATE) kept = p;
        p.x++;
        return p.x + p.y;
    }
    static int cyclic(int i) {
        Point a = new Point(i), b = new Point(-i);
        a.link = b;
        b.link = a;
        Object[] both = {a, b, a};
        if (i == LATE) keptArray = both;
        return a.link.link.x + both.length;
    }
    static int locked(int i) {
        Point p = new Point(i);
        synchronized (p) {
            synchronized (p) { if (i == LATE) { p.notify(); show("inside", Thread.holdsLock(p), p.x); } }
            if (i == LATE + 1) { kept.link = p; show("one level out", Thread.holdsLock(p)); }
            return p.x;
        }
    }
    static int hashed(int i) {
        Point p = new Point(i), alias = i % 2 == 0 ? p : new Point(i);
        if (i >= LATE + 7) show("hashed", p == alias, p != alias || p.hashCode() == System.identityHashCode(alias));
        alias.x++;
        return p.x;
    }
    static int buffer(int i) { return new StringBuffer().append('a').append(i & 7).length(); }

    public static void main(String[] args) {
        long sum = 0;
        for (int i = 0; i < 300_000; i++) sum += plain(i) + cyclic(i) + locked(i) + hashed(i) + (i % 8 == 0 ? buffer(i) : 0);
        show("sum", sum);
        show("escaped", kept.x, kept.y, kept.z, kept.link.x, Thread.holdsLock(kept.link));
        Point a = (Point) keptArray[0];
        show("cycle", a.x, a.link.x, a.link == keptArray[1], a.link.link == a, keptArray[2] == a);
    }
}
