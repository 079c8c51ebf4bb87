// Loader constraints and run-time packages keep two classes of one name apart.
// test: linking
import static kit.Kit.*;
import java.util.function.*;
import kit.Copier;

public class LoaderConstraints {
    public static class Token { public int value = 3; }
    public static class Library {
        public static Token field = new Token();
        public static Token make() { return new Token(); }
        public static Object loose() { return new Token(); }
        public Token virtual() { return null; }
    }
    public static class ByMethod implements Supplier<Object> { public Object get() { new Token(); return Library.make().value; } }
    public static class ByField implements Supplier<Object> { public Object get() { new Token(); return Library.field.value; } }
    public static class LoadsLater implements Supplier<Object> {
        public Object get() { Library.make(); System.out.println(" linked"); return new Token().value; }
    }
    public static class ByObject implements Supplier<Object> { public Object get() { return Library.loose() instanceof Token; } }
    public static class Overrides extends Library implements Supplier<Object> {
        public Token virtual() { return new Token(); }
        public Object get() { return virtual().value; }
    }
    public static class SamePackage implements Supplier<Object> { public Object get() { return LoaderConstraints.local(); } }
    static int local() { return 1; }

    public static void main(String[] args) {
        show("own token", Library.make().value);
        for (String user : "ByMethod ByField LoadsLater ByObject Overrides SamePackage".split(" ")) {
            String name = "LoaderConstraints$" + user;
            attempt(user + ", shared token", () -> new Copier("shares", name).<Supplier<?>>make(name).get());
            attempt(user + ", second token", () -> new Copier("splits", name, Token.class.getName()).<Supplier<?>>make(name).get());
        }
    }
}
