// Call sites, casts and array stores that see one class, then many, also from racing threads.
// test: core
import static kit.Kit.*;
import java.util.*;
import java.util.function.Supplier;

public class InlineCaches {
    interface Shape {
        int sides();
        default String kind() { return "shape"; }
    }

    interface Round extends Shape {
        @Override default String kind() { return "round"; }
    }

    static class Base implements Shape {
        int size = 1;
        Object tag = "base";
        @Override public int sides() { return size; }
        Object tag() { return tag; }
        void resize(int to) { size = to; }
    }

    static class Inherits extends Base { long padding = -1; }
    static class Deaf extends Base { @Override void resize(int to) {} }
    static class Computes extends Base { @Override Object tag() { return super.tag() + "!"; } }

    static class OtherField extends Base {
        int own = 3;
        @Override public int sides() { return own; }
    }

    static class Constant extends Base implements Round {
        @Override public int sides() { return 0; }
    }

    static class Locks extends Base {
        @Override public synchronized int sides() { return Thread.holdsLock(this) ? 9 : -9; }
    }

    static class Hashes extends Base {
        @Override public int hashCode() { return 77; }
        @Override public boolean equals(Object other) { return true; }
    }

    static final List<Supplier<Base>> MAKERS = List.of(Base::new, Inherits::new, OtherField::new,
            Constant::new, Deaf::new, Computes::new, Locks::new, Hashes::new);

    static String use(Base base) {
        Shape shape = base;
        Object object = base;
        base.resize(5);
        return base.sides() + " " + shape.sides() + " " + shape.kind() + " " + base.tag() + " "
                + (object instanceof Round) + " " + object.equals(MAKERS) + " "
                + (object.hashCode() == System.identityHashCode(object));
    }

    static int sidesOf(Shape shape) { return shape.sides(); }
    static Object cast(Object object) { return ((Round) object).kind(); }
    static void store(Object[] array, Object value) { array[0] = value; }
    static int hash(Object object) { return object.hashCode(); }

    static void race() throws InterruptedException {
        int[] expected = {1, 1, 3, 0, 1, 1, 9, 1}, wrong = new int[4];
        Thread[] threads = new Thread[wrong.length];
        Arrays.setAll(threads, id -> start("racer", () -> {
            Base[] shapes = MAKERS.stream().map(Supplier::get).toArray(Base[]::new);
            for (int i = 0; i < 200_000; i++) {
                int which = (i / 50 + 2 * id) % shapes.length;
                if (sidesOf(shapes[which]) != expected[which]) wrong[id]++;
            }
        }));
        join(threads);
        show("wrong targets in a race", wrong);
    }

    public static void main(String[] args) throws Exception {
        for (int classes = 1; classes <= MAKERS.size(); classes++) {
            Set<String> seen = new LinkedHashSet<>();
            for (int i = 0; i < 300; i++) seen.add(use(MAKERS.get(i % classes).get()));
            show(classes + " classes", seen);
        }
        race();
        for (Object object : new Object[] {new Constant(), new Constant(), new Base(), null, "text",
                (Round) () -> 1, new Constant()}) {
            attempt("cast", () -> cast(object));
            for (Object[] array : List.of(new Round[1], new Base[1], new Object[1], new int[1][])) {
                attempt("store", () -> store(array, object));
            }
        }
        int[] array = {};
        show("an intrinsic, then overrides of it", hash(array) == hash(array), hash("a"), hash(7L),
                hash(new Hashes()), hash(array) == System.identityHashCode(array));
    }
}
