// Records, sealed types, lambdas of every shape, and hidden classes.
// test: core
import static kit.Kit.*;
import java.lang.invoke.*;
import java.lang.reflect.*;
import java.util.*;
import java.util.function.*;
import kit.Copier;

public class ModernTypes {
    sealed interface Shape permits Circle, Box {}
    record Circle(double radius) implements Shape { Circle { if (radius < 0) throw new IllegalArgumentException("radius"); } }
    record Box<T>(T item, long size, List<String> notes) implements Shape {}
    interface Marker {}
    interface Namer { String name(); }
    interface Loose { Object name(); }
    interface Both extends Namer, Loose {}
    private static int secret = 41;

    @SuppressWarnings("unchecked")
    public static void main(String[] args) throws Throwable {
        show("records", new Circle(1), new Box<>('c', 2, List.of("n")), new Circle(Double.NaN).equals(new Circle(Double.NaN)),
                new Circle(0.0).equals(new Circle(-0.0)), new Circle(2).hashCode() == new Circle(2).hashCode());
        explain("compact constructor", () -> new Circle(-1));
        for (RecordComponent c : Box.class.getRecordComponents()) show("component", c.getName(), c.getGenericType(), c.getAccessor());
        show("sealed", Shape.class.isSealed(), Shape.class.getPermittedSubclasses().length, Box.class.isRecord(), String.class.getRecordComponents());
        Field radius = Circle.class.getDeclaredField("radius");
        radius.setAccessible(true);
        attempt("record field", () -> radius.set(new Circle(1), 2.0));
        long big = 1L << 40;
        double half = 0.5;
        Function<Integer, Function<Character, String>> curried = n -> c -> big + " " + half + " " + n + c;
        IntFunction<int[][]> arrays = int[][]::new;
        ToLongFunction<String> widened = String::length;
        Loose bridged = (Both & Marker) () -> "bridged";
        show("lambdas", curried.apply(1).apply('x'), arrays.apply(2), widened.applyAsLong("abc"), bridged.name(), bridged instanceof Marker);
        show("lambda class", bridged.getClass().isHidden(), bridged.getClass().isSynthetic(), bridged.getClass().getNestHost());
        attempt("polluted", () -> ((Function) curried).apply("text"));
        Class<?> hidden = MethodHandles.lookup().defineHiddenClass(Copier.bytes("ModernTypesTemplate"), true).lookupClass();
        show("hidden", hidden.isHidden(), hidden.getName().startsWith("ModernTypesTemplate/"), hidden.getCanonicalName(), hidden.getNestHost() == hidden);
        IntSupplier copy = (IntSupplier) hidden.getDeclaredConstructor().newInstance();
        show("own statics", copy.getAsInt(), copy.getAsInt(), new ModernTypesTemplate().getAsInt(), copy instanceof ModernTypesTemplate);
        attempt("not found by name", () -> Class.forName(hidden.getName()));
        show("nestmate", ((IntSupplier) () -> ++secret).getAsInt());
    }
}

class ModernTypesTemplate implements IntSupplier {
    static int calls = 10;
    public int getAsInt() { return ++calls; }
}
