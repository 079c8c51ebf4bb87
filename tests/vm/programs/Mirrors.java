// Reflection: members, modifiers, widening, final fields, nesting, generics, annotations and proxies.
// test: core
import static kit.Kit.*;
import java.io.*;
import java.lang.annotation.*;
import java.lang.reflect.*;
import java.util.*;
import java.util.stream.*;

public class Mirrors {
    @Retention(RetentionPolicy.RUNTIME) @Inherited @interface Mark { int[] value() default {1, 2}; Class<?> type() default int[].class; }
    @Mark(7) static abstract class Base<T extends Comparable<T>> { protected abstract T get() throws IOException; }
    static final class Impl extends Base<String> {
        private final long id;
        static final int LIMIT = 9;
        @Mark volatile transient Map<String, ? super int[]> table;
        private Impl(long id) { this.id = id; }
        protected String get() throws IOException { throw new IOException("from get"); }
        static synchronized double mix(byte a, @Mark(3) long b, float c, char... d) { return a + b + c + d.length; }
    }
    interface Greeter { int count(long n); default String hello() { return "hello " + count(2); } }

    public static void main(String[] args) throws Exception {
        Stream.of(Impl.class.getDeclaredMethods()).map(Method::toGenericString).sorted().forEach(System.out::println);
        Stream.of(Impl.class.getDeclaredFields()).map(Field::toGenericString).sorted().forEach(System.out::println);
        class Local {}
        for (Class<?> c : List.of(Impl.class, Mark.class, Local.class, new Object() {}.getClass(), void.class, Impl[][].class)) {
            show(c.getName(), c.getSimpleName(), c.getCanonicalName(), c.getModifiers(), c.getGenericSuperclass(),
                    c.getInterfaces(), c.getDeclaringClass(), c.getEnclosingMethod(), c.getNestHost());
        }
        Method mix = Impl.class.getDeclaredMethod("mix", byte.class, long.class, float.class, char[].class);
        show("annotations", Impl.class.getAnnotation(Mark.class).value(), Impl.class.getAnnotation(Mark.class).type(),
                Impl.class.getDeclaredField("table").getAnnotation(Mark.class).value(), mix.getParameterAnnotations()[1].length);
        for (int i = 0; i < 20; i++) show("widening", mix.invoke(null, (byte) (i * 20), 'a', 3L, new char[i]));
        attempt("narrowing", () -> mix.invoke(null, 1, 2, 3, null));
        attempt("too few", () -> mix.invoke(null));
        Constructor<Impl> make = Impl.class.getDeclaredConstructor(long.class);
        Impl impl = make.newInstance(5);
        attempt("virtual", () -> Base.class.getDeclaredMethod("get").invoke(impl));
        attempt("wrong receiver", () -> Base.class.getDeclaredMethod("get").invoke("x"));
        attempt("abstract", () -> Base.class.getDeclaredConstructor().newInstance());
        Field id = Impl.class.getDeclaredField("id"), limit = Impl.class.getDeclaredField("LIMIT");
        attempt("final", () -> id.set(impl, 6));
        id.setAccessible(true);
        limit.setAccessible(true);
        attempt("final, opened", () -> { id.set(impl, 6); return impl.id; });
        attempt("static final", () -> limit.set(null, 1));
        Greeter greeter = (Greeter) Proxy.newProxyInstance(Mirrors.class.getClassLoader(), new Class<?>[] {Greeter.class},
                (self, m, a) -> m.isDefault() ? InvocationHandler.invokeDefault(self, m, a) : m.getName().equals("count") ? 4 : impl.get());
        show("proxy", greeter.hello(), Proxy.isProxyClass(greeter.getClass()));
        attempt("undeclared", () -> greeter.toString());
    }
}
