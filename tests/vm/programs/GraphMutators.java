// Threads rewire their graphs and trade subtrees while collections run; checksums must hold.
// test: gc collects stress=2000 -Xmx64m
import static kit.Kit.*;
import java.util.*;
import java.util.concurrent.atomic.*;

public class GraphMutators {
    static class Node {
        Node left, right;
        final long value;
        final byte[] pad;
        Node(long value) { this.value = value; pad = new byte[(int) (value & 127) + 1]; pad[pad.length - 1] = (byte) value; }
        long check() { return value + pad[pad.length - 1]; }
    }
    static final AtomicReferenceArray<Node> market = new AtomicReferenceArray<>(64);
    static final AtomicLong offered = new AtomicLong(), taken = new AtomicLong();

    static long work(int id) {
        Random random = new Random(id);
        Node[] nodes = new Node[8000];
        Arrays.setAll(nodes, Node::new);
        for (int step = 0; step < 80_000; step++) {
            Node a = nodes[random.nextInt(nodes.length)], b = nodes[random.nextInt(nodes.length)];
            Node moved = a.left;
            a.left = b.left;
            b.left = moved;
            Node fresh = new Node(random.nextInt());
            if (step % 3 == 0) { a.left = fresh; fresh.right = b; continue; }
            offered.addAndGet(fresh.check());
            Node got = market.getAndSet(step & 63, fresh);
            if (got != null) taken.addAndGet(got.check());
            if (step % 50_000 == id) System.gc();
            sink = new byte[200];
        }
        long sum = 0;
        for (Node n : nodes) sum = sum * 31 + (n.left == null ? 0 : n.left.check() + n.left.right.check());
        return sum;
    }

    public static void main(String[] args) throws Exception {
        long[] sums = new long[4];
        Thread[] workers = new Thread[sums.length];
        Arrays.setAll(workers, id -> start("worker", () -> { sums[id] = work(id); }));
        join(workers);
        for (int i = 0; i < market.length(); i++) taken.addAndGet(market.get(i).check());
        show("graphs", sums);
        show("traded", offered, taken);
    }
}
