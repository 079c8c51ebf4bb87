// Finalisation: each way of making an object registers it once, and what it reaches stays whole.
// test: gc collects
import static kit.Kit.*;
import java.lang.invoke.*;
import java.lang.ref.*;
import java.util.*;
import java.util.concurrent.*;

@SuppressWarnings("deprecation")
public class Finalizers {
    static final List<String> FINALIZED = new CopyOnWriteArrayList<>();
    static volatile Mortal revived;

    public static class Mortal implements Cloneable {
        String name = "unnamed";
        int[] payload = {1, 2, 3};

        Mortal named(String to) { name = to; return this; }
        Mortal copy() throws Exception { return (Mortal) clone(); }
        @Override protected void finalize() { FINALIZED.add(name + Arrays.toString(payload)); }
    }

    static class Heir extends Mortal {}
    static class Exempt extends Mortal { @Override protected void finalize() {} }
    static class Stillborn extends Mortal { Stillborn() { throw new IllegalStateException(); } }

    static class Throws extends Mortal {
        @Override protected void finalize() { super.finalize(); throw new IllegalStateException(); }
    }

    static class Revives extends Mortal {
        @Override protected void finalize() { super.finalize(); revived = this; }
    }

    static void expect(String label, int count, Action makeGarbage) throws Exception {
        FINALIZED.clear();
        attempt(label, makeGarbage);
        collectUntil(() -> FINALIZED.size() >= count);
        System.gc();
        System.runFinalization();
        show(" finalized", FINALIZED.stream().sorted().distinct().toList(), FINALIZED.size());
    }

    public static void main(String[] args) throws Exception {
        expect("a warm site", 500, () -> { for (int i = 0; i < 500; i++) new Mortal(); });
        expect("inherited", 1, () -> new Heir());
        expect("overridden by an empty one", 0, () -> new Exempt());
        expect("constructor throws", 1, () -> new Stillborn());
        expect("finalizer throws", 2, () -> { new Throws(); new Throws(); });
        expect("clone", 2, () -> new Mortal().copy().named("copy"));
        expect("reflection", 1, () -> Mortal.class.getConstructor().newInstance());
        expect("handle", 1, () -> MethodHandles.lookup()
                .findConstructor(Mortal.class, MethodType.methodType(void.class)).invoke());

        List<Reference<Object>> watchers = new ArrayList<>();
        expect("revived", 1, () -> {
            Object object = new Revives();
            watchers.add(new WeakReference<>(object));
            watchers.add(new PhantomReference<>(object, null));
        });
        show("weak is cleared, phantom is not", watchers.get(0).refersTo(null),
                watchers.get(1).refersTo(null), revived.payload);
        expect("only once", 0, () -> revived = null);
        show("then phantom", collectUntil(() -> watchers.get(1).refersTo(null)));
    }
}
