import java.lang.ref.WeakReference;
import java.security.AccessControlContext;
import java.security.AccessController;
import java.security.PrivilegedAction;
import java.security.ProtectionDomain;
import java.util.ArrayList;

/**
 * A line that allocates ends with the verdicts of intra and connection, and then what really
 * happens to the object: it "stays" in the method's frame, "climbs" out, or is "shared"; "-" leaves that
 * open. main runs every method.
 */
@SuppressWarnings({"removal", "deprecation"})
public class Cases {
    static Object sink;
    static int number;
    static final int[] NO_INTS = {};
    static final ProtectionDomain[] NO_DOMAINS = {};

    static class Node implements Cloneable {
        Node next, other;
        int value;

        Node twin() throws CloneNotSupportedException { return (Node) clone(); }
    }

    static class Finalized { @Override protected void finalize() { number++; } }

    interface Visitor { void visit(Node node); }
    static class Reader implements Visitor { public void visit(Node node) { read(node); } }
    static class Leaker implements Visitor { public void visit(Node node) { leak(node); } }

    abstract static class Shape { abstract int measure(Node node); }
    static class Square extends Shape { int measure(Node node) { return read(node); } }

    /* The sums make these too long to be inlined. */
    static int read(Node n) { number += number * 3 + number * 5 + number * 7 + number * 9 + number; return n.value; }
    static void leak(Object o) { number += number * 3 + number * 5 + number * 7 + number * 9 + number; sink = o; }
    static Node same(Node n) { number += number * 3 + number * 5 + number * 7 + number * 9 + number; return n; }
    static void link(Node a, Node b) { number += number * 3 + number * 5 + number * 7 + number * 9 + number; a.next = b; }
    static void leakNext(Node n) { number += number * 3 + number * 5 + number * 7 + number * 9 + number; sink = n.next; }
    static void leakLast(Node n) { while (n.next != null) n = n.next; number += number * 3 + number * 5 + number * 7; sink = n.other; }
    static void skip(Node n) { number += number * 3 + number * 5 + number * 7 + number * 9 + number; n.next = n.next.next; }
    static int length(Node n) { number += number * 3 + number * 5 + number * 7 + number; return n == null ? 0 : 1 + length(n.next); }
    static void swapAndLeak(Node a, Node b, int n) { number += number * 3 + number * 5 + number * 7; if (n == 0) sink = a; else swapAndLeak(b, a, n - 1); }
    static void ping(Node n, int i) { number += number * 3 + number * 5 + number * 7 + number; if (i > 0) pong(n, i - 1); else sink = n; }
    static void pong(Node n, int i) { number += number * 3 + number * 5 + number * 7 + number * 9 + number; ping(n, i); }

    /* When a is b, the value comes back out of the fresh node. */
    static void throughAlias(Node a, Node b, Node value) {
        Node fresh = new Node();
        a.next = fresh;
        b.next.other = value;
        number += number * 3 + number * 5;
        sink = fresh.other;
    }

    static void leakOnError(Node n) {
        int stage = 0;
        try {
            stage = 1;
            number = new long[Integer.MAX_VALUE - 8].length;
            stage = 2;
        } catch (OutOfMemoryError e) {
            if (stage == 1)
                sink = n;
        }
    }

    static void leakOnFault(Node n, int[] array) {
        try {
            number += array[5] + number * 3 + number * 5 + number * 7;
        } catch (IndexOutOfBoundsException e) {
            sink = n;
        }
    }

    static void local() {
        Node n = new Node(); // none none stays
        int[] pair = new int[2]; // none none stays
        synchronized (n) { n.value = pair[number & 1]; }
    }

    static void nested() {
        Node outer = new Node(); // none none stays
        outer.next = new Node(); // global none stays
        Node either = number > 0 ? outer.next : new Node(); // global none -
        number += either.value;
    }

    static Node returned() {
        return new Node(); // global global climbs
    }

    static void stored(Node parameter) {
        sink = new Node(); // global global shared
        parameter.next = new Node(); // global global climbs
        Node holder = new Node(); // global global shared
        holder.next = new Node(); // global global shared
        sink = holder;
    }

    static void thrown() {
        throw new IllegalStateException(); // global global climbs
    }

    static void passed() {
        read(new Node()); // global lent stays
        leak(new Node()); // global global shared
        number += same(new Node()).value; // global argument stays
        sink = same(new Node()); // global global shared
    }

    static void linked() {
        Node a = new Node(); // global lent stays
        link(a, new Node()); // global argument stays
        Node b = new Node(); // global lent stays
        b.next = new Node(); // global global shared
        b.other = new Node(); // global argument stays
        leakNext(b);
    }

    static void chains() {
        Node a = new Node(); // global lent stays
        a.next = new Node(); // global argument stays
        a.next.next = new Node(); // global argument stays
        a.next.next.other = new Node(); // global global shared
        leakLast(a);
        Node b = new Node(); // global lent stays
        Node c = new Node(); // global global -
        b.next = c;
        c.next = new Node(); // global global shared
        skip(b);
        leakNext(b);
    }

    static void aliased() {
        Node both = new Node(); // global lent stays
        throughAlias(both, both, new Node()); // global global shared
    }

    static void recursive() {
        Node list = new Node(); // global lent stays
        list.next = new Node(); // global argument stays
        length(list);
        swapAndLeak(null, new Node(), 1); // global global shared
        pong(new Node(), 3); // global global shared
    }

    static void dispatched(Visitor unknown, Shape shape) {
        unknown.visit(new Node()); // global global shared
        shape.measure(new Node()); // global global stays
        Runnable capturing = () -> number += shape.hashCode() & 1; // global global -
        capturing.run();
        Node box = new Node(); // global lent stays
        Visitor[] known = {null};
        known[0] = new Reader(); // global argument stays
        read(box);
        known[number & 0].visit(box);
    }

    static void handlers() {
        leakOnError(new Node()); // global global shared
        leakOnFault(new Node(), NO_INTS); // global global shared
    }

    static void natives() throws Exception {
        number += new Node().hashCode() & 1; // global lent stays
        Object[] from = new Object[1]; // global lent stays
        Object[] to = new Object[1]; // global lent stays
        from[0] = new Node(); // global global shared
        System.arraycopy(from, 0, to, 0, 1);
        sink = to[0];
        Node[] original = new Node[NO_INTS.length + 1]; // global lent stays
        original[0] = new Node(); // global global shared
        sink = original.clone();
        Node parent = new Node(); // global lent stays
        parent.next = new Node(); // global argument stays
        number += parent.twin().value;
        Thread.holdsLock(new Node()); // global global shared
        Node monitor = new Node(); // global global shared
        synchronized (monitor) { monitor.notify(); }
    }

    static void watched() {
        new Finalized(); // global global shared
        Node referent = new Node(); // global global shared
        new WeakReference<>(referent); // global global shared
    }

    static void privileged() {
        PrivilegedAction<Object> action = AccessController::getContext;
        var context = new AccessControlContext(NO_DOMAINS); // global global shared
        sink = AccessController.doPrivileged(action, context);
    }

    static void library() {
        ArrayList<Node> list = new ArrayList<>(); // global lent stays
        list.add(new Node()); // global global -
        StringBuffer text = new StringBuffer(); // global argument stays
        sink = text.append(number).append('x').toString();
    }

    static int rarely(int i) {
        Node n = new Node(); // global global -
        n.value = i;
        if (i == 7)
            sink = n;
        return n.value;
    }

    public static void main(String[] args) throws Exception {
        local();
        nested();
        read(returned());
        stored(new Node());
        try {
            thrown();
        } catch (IllegalStateException e) {
            number++;
        }
        passed();
        linked();
        chains();
        aliased();
        recursive();
        dispatched(new Leaker(), new Square());
        handlers();
        natives();
        watched();
        privileged();
        library();
        for (int i = 0; i < 10_000; i++)
            rarely(i);
        System.out.println("done");
    }
}
