import com.sun.management.ThreadMXBean;
import java.lang.management.ManagementFactory;

/** Three objects that die in the method that makes them. The argument picks the method. */
public class Escapes {
    record Point(int x, int y) { }

    static class Counter {
        int count;

        synchronized void add(int amount) {
            count += amount;
        }
    }

    static int scalars(int n) {
        Point point = new Point(n, n + 1);
        return point.x() * point.y();
    }

    static int locks(int n) {
        Counter counter = new Counter();
        counter.add(n);
        counter.add(1);
        return counter.count;
    }

    /** No compiler can inline all of a recursion, so its callee needs a real object. */
    static int walk(Point point, int depth) {
        return depth == 0 ? point.x() : point.y() + walk(point, depth - 1);
    }

    static int stack(int n) {
        return walk(new Point(n, 1), 8 + (n & 3));
    }

    static int round(String method, int calls) {
        int sum = 0;
        for (int i = 0; i < calls; i++)
            sum += method.equals("scalars") ? scalars(i) : method.equals("locks") ? locks(i) : stack(i);
        return sum;
    }

    public static void main(String[] args) {
        ThreadMXBean threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
        int calls = 1_000_000;
        for (int warmUp = 0; warmUp < 10; warmUp++)
            round(args[0], calls);
        long bytes = threads.getCurrentThreadAllocatedBytes(), start = System.nanoTime();
        int sum = round(args[0], calls);
        double nanos = System.nanoTime() - start;
        bytes = threads.getCurrentThreadAllocatedBytes() - bytes;
        System.out.println(sum);
        System.err.printf("%d bytes and %.1f ns a call%n", Math.round((double) bytes / calls), nanos / calls);
    }
}
