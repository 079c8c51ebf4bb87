// An inlined trivial method still throws from the right frame, and initialises its class.
// test: core
import static kit.Kit.*;
import java.util.Arrays;
import java.util.function.Consumer;

public class InlinedAccessors {
    interface Sized { int size(); }

    static class Cell implements Sized {
        private int size = 4;
        volatile long stamp;
        Cell next;
        int[] items = {1};

        @Override public int size() { return size; }
        final long stamp() { return stamp; }
        private Cell next() { return next; }
        void link(Cell to) { next = to; }
        void ignore() {}
        int one() { return 1; }
        Cell self() { return this; }
        int nextSize() { return next.size; }
        int first() { return items[0]; }
        static int sizeOf(Cell cell) { return cell.size; }
        static void resize(Cell cell, int to) { cell.size = to; }
    }

    static class Lazy {
        static int value = 6;
        static { show("initialised", "Lazy"); }
        static int value() { return value; }
    }

    static class Empty {
        static { show("initialised", "Empty"); }
        static void nothing() {}
    }

    static class Broken {
        static int value = 1 / Integer.parseInt("0");
        static int one() { return 1; }
    }

    static Cell whole() {
        Cell cell = new Cell();
        cell.next = cell;
        return cell;
    }

    static Cell hollow() {
        Cell cell = new Cell();
        cell.items = new int[0];
        return cell;
    }

    /** Fails at a call site that is new, and again once it has settled. */
    static void probe(String label, Consumer<Cell> use) {
        for (Cell cell : Arrays.asList(null, whole(), whole(), whole(), null, hollow(), whole())) {
            try {
                use.accept(cell);
            } catch (RuntimeException e) {
                show(label, e, frames(e.getStackTrace(), 3));
            }
        }
    }

    public static void main(String[] args) {
        probe("virtual", cell -> sink = cell.size());
        probe("interface", cell -> sink = ((Sized) cell).size());
        probe("final", cell -> sink = cell.stamp());
        probe("private", cell -> sink = cell.next().next());
        probe("setter", cell -> cell.link(cell));
        probe("empty", cell -> cell.ignore());
        probe("constant", cell -> sink = cell.one());
        probe("this", cell -> sink = cell.self());
        probe("chain", cell -> sink = cell.nextSize());
        probe("element", cell -> sink = cell.first());
        probe("static getter", cell -> sink = Cell.sizeOf(cell));
        probe("static setter", cell -> Cell.resize(cell, 2));
        probe("intrinsic", cell -> sink = (cell == null ? null : "text").length());
        probe("declining intrinsic", cell -> sink = "text".charAt(cell == null ? 4 : 0));
        probe("getClass", cell -> sink = cell.getClass());
        for (int i = 0; i < 3; i++) {
            show("round", i, Lazy.value());
            Empty.nothing();
            attempt("erroneous class", () -> Broken.one());
        }
    }
}
