// An object is finalizable once Object's constructor has run, and not before (JLS 12.6.1).
// Soft references that nobody uses outlast collections while the heap has room.
// test: gc collects
import static kit.Kit.*;
import java.lang.ref.SoftReference;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentHashMap;

public class HalfBuilt {
    static final Set<String> finalized = ConcurrentHashMap.newKeySet();

    static class Base { Base(boolean fails) { if (fails) throw new IllegalStateException(); } }
    static class Noted extends Base {
        Noted(boolean fails) { super(fails); }
        @SuppressWarnings("deprecation") protected void finalize() { finalized.add(getClass().getSimpleName()); }
    }
    static class Before extends Noted { Before() { super(refuse()); } }
    static class After extends Noted { After() { super(true); } }
    static class Whole extends Noted { Whole() { super(false); } }

    static boolean refuse() { throw new IllegalArgumentException(); }

    public static void main(String[] args) throws Exception {
        SoftReference<Object> soft = new SoftReference<>(new Object());
        attempt("before", () -> new Before());
        attempt("after", () -> new After());
        new Whole();
        collectUntil(() -> finalized.size() >= 2);
        for (int i = 0; i < 3; i++) { System.gc(); System.runFinalization(); }
        show("finalized", new TreeSet<>(finalized));
        show("soft referent kept", !soft.refersTo(null));
    }
}
