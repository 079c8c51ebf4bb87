// The built-in loaders, parent delegation, child-first loaders, and one name in two loaders.
// test: linking
import static kit.Kit.*;
import java.net.*;
import java.util.*;
import java.util.function.*;
import kit.Copier;

public class LoaderFamily {
    public static class Counter implements Supplier<Object> {
        static int count;
        public Object get() { return ++count + " in " + getClass().getClassLoader().getName(); }
    }
    static class Tracer extends ClassLoader {
        Tracer(String name, ClassLoader parent) { super(name, parent); }
        @Override protected Class<?> findClass(String name) throws ClassNotFoundException {
            show(" findClass", getName(), name);
            throw new ClassNotFoundException(name);
        }
        Class<?> known(String name) { return findLoadedClass(name); }
    }

    public static void main(String[] args) throws Exception {
        ClassLoader app = ClassLoader.getSystemClassLoader();
        show("chain", app.getName(), app.getParent().getName(), app.getParent().getParent(), app instanceof URLClassLoader);
        show("defaults", new ClassLoader() {}.getParent() == app, Thread.currentThread().getContextClassLoader() == app);
        for (Class<?> c : List.of(String.class, int[].class, java.sql.Driver.class, Counter.class, Counter[].class)) {
            show(c.getName(), c.getClassLoader() == null ? "boot" : c.getClassLoader().getName(), c.getModule().getName());
        }
        Tracer child = new Tracer("child", new Tracer("parent", app));
        show("delegated", child.loadClass("java.lang.String") == String.class, child.loadClass("LoaderFamily") == LoaderFamily.class);
        show("initiating loader", child.known("LoaderFamily"), Class.forName("LoaderFamily", false, child), child.known("LoaderFamily"));
        explain("top down", () -> child.loadClass("no.Such"));
        explain("boot only", () -> Class.forName("LoaderFamily", false, null));
        String name = Counter.class.getName();
        Copier one = new Copier("one", name), two = new Copier("two", name);
        Supplier<Object> a = one.make(name), b = two.make(name);
        show("statics", a.get(), a.get(), b.get(), new Counter().get());
        show("identity", a.getClass() == b.getClass(), a.getClass().getName().equals(name), a instanceof Counter,
                a.getClass().isInstance(b), a.getClass() == one.loadClass(name), a.getClass().arrayType() == b.getClass().arrayType());
        attempt("cast", () -> (Counter) a);
        attempt("defined twice", () -> one.define(name, Copier.bytes(name)));
        attempt("wrong name", () -> one.define("Other", Copier.bytes(name)));
        explain("core package", () -> one.define("java.lang.String", Copier.bytes("java.lang.String")));
    }
}
