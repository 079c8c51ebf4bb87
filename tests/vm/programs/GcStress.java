// Threads mutate graphs at random, through every kind of edge that a collector treats specially.
// Each edge has its target's number beside it, so a lost or stale object shows. The arguments are
// the seed, the steps for each thread, the threads, and the nodes that each thread holds.
// test: gc collects stress=3000 -Xmx48m
import static kit.Kit.*;
import java.lang.invoke.MethodHandles;
import java.lang.ref.*;
import java.util.*;
import java.util.concurrent.atomic.*;
import java.util.function.*;
import kit.Copier;

public class GcStress {
    static final byte[] GUEST = Copier.bytes("GcStress$Guest");
    static final AtomicReferenceArray<Object> shared = new AtomicReferenceArray<>(256);
    static final AtomicInteger faults = new AtomicInteger();

    static void expect(boolean holds, String what) {
        if (!holds && faults.getAndIncrement() == 0) new AssertionError(what).printStackTrace();
    }

    static final class Node implements Cloneable {
        final long id;
        final byte[] body;
        Node left, right;
        long leftId, rightId;
        Object load;
        int hash;

        Node(long id) {
            this.id = id;
            body = new byte[1 + (int) (id >>> 8 & (id % 97 == 0 ? 4095 : 63))];
            body[0] = body[body.length - 1] = (byte) id;
        }

        void setLeft(Node node) { leftId = (left = node) == null ? 0 : node.id; }
        void setRight(Node node) { rightId = (right = node) == null ? 0 : node.id; }

        Node whole() {
            expect(body[0] == (byte) id && body[body.length - 1] == (byte) id, "body");
            return this;
        }

        void check() {
            expect((left == null ? 0 : left.whole().id) == leftId, "left");
            expect((right == null ? 0 : right.whole().id) == rightId, "right");
            expect(hash == 0 || hash == System.identityHashCode(this), "hash");
            inspect(load);
        }

        Node copy() throws CloneNotSupportedException {
            Node copy = (Node) clone();
            copy.hash = 0;
            return copy;
        }
    }

    /** Defined many times over. Its static field is the only way to what it is given. */
    public static final class Guest implements Consumer<Object>, Supplier<Object> {
        static Object kept;
        public void accept(Object value) { kept = new Object[] {value, "a constant of Guest"}; }
        public Object get() { return ((Object[]) kept)[0]; }
    }

    /** Comes back to life, with all that it holds. */
    static final class Phoenix {
        final Node node;
        final WeakReference<Node> weak;
        Phoenix(Node node) { weak = new WeakReference<>(this.node = node); }
        @Override protected void finalize() { shared.set((int) node.whole().id & 255, this); }
    }

    static final class Watch extends PhantomReference<Node> {
        final Node witness;
        Watch(Node node, ReferenceQueue<Node> queue) {
            super(node, queue);
            witness = new Node(node.id);
        }
    }

    record Name(long id, String text, boolean interned) {}

    /** Reads only what never changes, as other threads may own it. */
    static void inspect(Object value) {
        if (value instanceof Node node) node.whole();
        else if (value instanceof Reference<?> reference) inspect(reference.get());
        else if (value instanceof Supplier<?> guest) ((Node) guest.get()).whole();
        else if (value instanceof long[] longs) expect(longs[0] == ~longs[longs.length - 1], "longs");
        else if (value instanceof Throwable trace) expect(trace.getStackTrace().length > 0, "trace");
        else if (value instanceof Phoenix phoenix) {
            Node seen = phoenix.weak.get();
            expect(seen == null || seen == phoenix.node, "weak in a finalized object");
            phoenix.node.whole();
        } else if (value instanceof Name name) {
            String text = "name " + name.id;
            expect(name.interned ? name.text == text.intern() : name.text.equals(text), "string");
        }
    }

    static final class Mutator {
        final SplittableRandom random;
        final Node[] nodes;
        final Reference<?>[] weak = new Reference<?>[512];
        final Node[] weaklyHeld = new Node[weak.length];
        final Watch[] watches = new Watch[64];
        final ReferenceQueue<Node> queue = new ReferenceQueue<>();
        Node[] wide = new Node[1];
        long[] wideIds = new long[1];
        long[] bulk;
        long sum;

        Mutator(long seed, int size) {
            random = new SplittableRandom(seed);
            nodes = new Node[size];
            Arrays.setAll(nodes, i -> fresh());
        }

        int below(int bound) { return random.nextInt(bound); }
        Node fresh() { return new Node(random.nextLong() >>> 1); }
        Node any() { return nodes[below(nodes.length)]; }

        /** Most dropped nodes lose their edges, which bounds what stays reachable. */
        void replace(Node node) {
            int index = below(nodes.length);
            Node dropped = nodes[index];
            nodes[index] = node;
            dropped.setRight(null);
            if (below(4) != 0) dropped.setLeft(null);
        }

        /** For a while, the only way to the moved node is a local variable. */
        void move(int depth) {
            Node from = any(), moved = from.left;
            from.setLeft(null);
            if (depth > 0) synchronized (from) { move(depth - 1); } else sink = new byte[below(2000)];
            any().setLeft(moved);
        }

        void useWeak() {
            int index = below(weak.length);
            Node seen = weak[index] == null ? null : (Node) weak[index].get();
            expect(weaklyHeld[index] == null || seen == weaklyHeld[index], "a live referent");
            any().load = seen == null ? null : seen.whole();
            Node node = fresh();
            weak[index] = below(3) == 0 ? new SoftReference<>(node) : new WeakReference<>(node);
            weaklyHeld[index] = below(2) == 0 ? node : null;
            weaklyHeld[below(weak.length)] = null;
        }

        void watch() {
            watches[below(watches.length)] = new Watch(any(), queue);
            for (Watch dead; (dead = (Watch) queue.poll()) != null; ) {
                expect(dead.refersTo(null) && dead.witness.whole() != null, "phantom");
            }
        }

        void useWide() {
            int from = below(wide.length), to = below(wide.length);
            int count = Math.min(below(300), wide.length - Math.max(from, to));
            System.arraycopy(wide, from, wide, to, count);
            System.arraycopy(wideIds, from, wideIds, to, count);
            wideIds[from] = (wide[from] = fresh()).id;
            expect((wide[to] == null ? 0 : wide[to].whole().id) == wideIds[to], "element");
        }

        void resize() {
            int length = 1 + below(below(3) == 0 ? 70_000 : 3000);
            wide = Arrays.copyOf(below(2) == 0 ? wide : wide.clone(), length);
            wideIds = Arrays.copyOf(wideIds, length);
            inspect(bulk);
            bulk = new long[2 + below(50_000)];
            expect(bulk[bulk.length / 2] == 0 && bulk[bulk.length - 1] == 0, "zeroed");
            bulk[0] = ~(bulk[bulk.length - 1] = sum);
        }

        @SuppressWarnings("unchecked")
        void host() throws ReflectiveOperationException {
            Class<?> type = below(2) == 0 ? new Copier("guest").define("GcStress$Guest", GUEST)
                    : MethodHandles.lookup().defineHiddenClass(GUEST, true).lookupClass();
            Consumer<Object> guest = (Consumer<Object>) type.getConstructor().newInstance();
            guest.accept(fresh());
            if (below(2) == 0) any().load = guest;
            else shared.set(below(shared.length()), below(2) == 0 ? guest : new WeakReference<>(guest));
        }

        void name() {
            long id = below(3000);
            boolean interned = below(2) == 0;
            String text = "name " + id;
            any().load = new Name(id, interned ? text.intern() : text, interned);
        }

        void rarely() throws Exception {
            switch (below(100) / 4) {
                case 0, 1 -> resize();
                case 2, 3, 4, 5, 6 -> host();
                case 7, 8 -> any().load = new Throwable();
                case 9 -> {
                    Node parcel = fresh();
                    join(start("courier", () -> shared.set(0, parcel.copy())));
                }
                case 10 -> { if (below(40) == 0) System.gc(); }
                default -> any().load = new Phoenix(fresh());
            }
        }

        void step() throws Exception {
            switch (below(16)) {
                case 0, 1, 2 -> replace(fresh());
                case 3 -> replace(any().copy());
                case 4 -> any().setLeft(below(2) == 0 ? any() : fresh());
                case 5 -> any().setRight(below(2) == 0 ? any() : fresh());
                case 6, 7 -> move(below(4));
                case 8 -> useWeak();
                case 9 -> useWide();
                case 10 -> any().load = shared.getAndSet(below(shared.length()), fresh());
                case 11 -> { if (below(2) == 0) name(); else watch(); }
                case 12 -> { Node node = any(); node.hash = System.identityHashCode(node); }
                case 13 -> { if (below(8) == 0) rarely(); }
                default -> {
                    Node node = any();
                    node.check();
                    sum = sum * 31 + node.id + node.leftId - node.rightId;
                }
            }
        }

        long run(int steps) throws Exception {
            for (int i = 0; i < steps; i++) step();
            for (Node node : nodes) node.check();
            return sum;
        }
    }

    public static void main(String[] args) throws Exception {
        int[] settings = {1, 60_000, 3, 6000};
        for (int i = 0; i < args.length; i++) settings[i] = Integer.parseInt(args[i]);
        long[] sums = new long[settings[2]];
        Thread[] threads = new Thread[sums.length];
        Arrays.setAll(threads, id -> start("mutator", () -> {
            sums[id] = new Mutator(settings[0] * 1000L + id, settings[3]).run(settings[1]);
        }));
        join(threads);
        show("sums", sums);
        show("faults", faults);
    }
}
