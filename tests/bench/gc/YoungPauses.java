/**
 * Holds -Dlive=MB (50) of old trees, and then allocates so that the same few objects survive each
 * young collection, whatever the size of the old data. A few old nodes point to young ones.
 * System.gc() marks the end of the filling; the pauses after it are the ones to measure.
 */
public class YoungPauses {
    static final int DEPTH = 10, NODE_BYTES = 24, WINDOW = 20_000, ANCHORS = 512;

    static final class Node {
        final Node left, right;
        long[] note;

        Node(int depth) {
            left = depth > 1 ? new Node(depth - 1) : null;
            right = depth > 1 ? new Node(depth - 1) : null;
        }
    }

    public static void main(String[] args) {
        Node[] trees = new Node[(int) (Long.getLong("live", 50) * (1 << 20) / NODE_BYTES >> DEPTH)];
        for (int i = 0; i < trees.length; i++) trees[i] = new Node(DEPTH);
        long[][] window = new long[WINDOW][];
        System.gc();
        long sum = 0;
        for (int step = 0, end = Work.scaled(40_000_000); step < end; step++) {
            long[] note = new long[10], previous = window[step % WINDOW];
            note[0] = step;
            sum += previous == null ? 0 : previous[0];
            window[step % WINDOW] = note;
            if (step % 64 == 0) trees[step / 64 % ANCHORS * trees.length / ANCHORS].note = note;
        }
        Work.report("notes", sum);
    }
}
