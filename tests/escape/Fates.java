import java.util.concurrent.atomic.AtomicReference;

/** Each line that ends with a comment makes ROUNDS objects, whose fate the comment gives. */
public class Fates {
    static final int ROUNDS = 1000;
    static Object sink;

    static class Cell { Object held; }

    static void stays() {
        new Cell().held = null; // 0
        int[][] grid = new int[1][0]; // 0 twice
        Object copy = grid.clone(); // 0
    }

    static Object once() { return new Cell(); } // 1
    static Object inner() { return new Cell(); } // 2
    static Object twice() { return inner(); }
    static Object deep(int n) { return n == 0 ? new Cell() : deep(n - 1); } // far
    static void fill(Cell cell) { cell.held = new Cell(); } // 2
    static void relay(Cell cell) { fill(cell); }
    static void raise() { throw new IllegalStateException(); } // 2
    static void pass() { raise(); }

    static Cell wrapped() {
        Cell cell = new Cell(); // 1
        cell.held = new long[100]; // 1
        return cell;
    }

    static void dropped() {
        Cell cell = new Cell(); // shared
        cell.held = new Cell(); // 0
        cell.held = new Cell(); // shared
        sink = cell;
    }

    static void copied(Object[] outer) {
        Object[] own = new Object[1]; // 0
        own[0] = new Cell(); // 1
        System.arraycopy(own, 0, outer, 0, 1);
    }

    static void swapped(AtomicReference<Object> reference) {
        reference.getAndSet(new Cell()); // shared
    }

    static void work() {
        AtomicReference<Object> reference = new AtomicReference<>();
        sink = reference;
        for (int i = 0; i < ROUNDS / 2; i++) {
            stays();
            once();
            twice();
            deep(9);
            relay(new Cell()); // 0
            try {
                pass();
            } catch (IllegalStateException e) {
                wrapped();
            }
            dropped();
            copied(new Object[1]); // 0
            swapped(reference);
            if (i % 100 == 0)
                System.gc();
        }
    }

    public static void main(String[] args) throws InterruptedException {
        Thread other = new Thread(Fates::work);
        other.start();
        work();
        other.join();
        System.exit(3);
    }
}
