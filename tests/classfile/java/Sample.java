import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

@Retention(RetentionPolicy.RUNTIME)
@interface Every {
    byte b();
    char c();
    double d();
    float f();
    int i();
    long j();
    short s();
    boolean z();
    String text() default "x";
    ElementType element();
    Class<?> type();
    Deprecated nested() default @Deprecated(since = "1");
    int[] numbers() default {1};
    Deprecated[] several();
    int[] none();
}

@Target({ElementType.TYPE_USE, ElementType.TYPE_PARAMETER})
@interface T {
    int value() default 0;
}

@interface P {}

/** Uses every attribute, annotation value and annotation target that javac writes. */
@Every(b = 1, c = '\n', d = 1e23, f = 1f, i = 2, j = 3, s = 4, z = true, text = "a\"\u00e9\t ",
       element = ElementType.TYPE, type = int[].class, nested = @Deprecated, numbers = {1, 2},
       several = {@Deprecated(since = "x"), @Deprecated}, none = {})
public sealed class Sample<@T X extends @T Object & Comparable<X>> extends @T ArrayList<@T(1) X>
        implements Runnable, @T Cloneable {
    final class Sub extends Sample<String> {
        Sample<String>.Pair<int[]> pair;
    }

    class Pair<Y> {}

    record Row<Y>(@P @T int a, List<Y> b) {}

    interface Face<Y> extends Comparable<Y>, Runnable {
        default void f() {}

        private void g() {}

        static void h() {}
    }

    enum Colour { RED, GREEN {} }

    @Deprecated static final char QUOTE = '\'';
    static final char DOUBLE_QUOTE = '"';
    static final String ODD = "\u00e9\0\ud800 '\\\"\u007f\u0085\u2028\ud83d\ude00\033[31m";
    static final boolean YES = true;
    protected final long five = 5;
    public static final float NAN = Float.NaN;
    private static final double TINY = Double.MIN_VALUE;
    private transient volatile Map.@T Entry<?, ? extends X> entry;

    static {
        System.out.println();
    }

    public void run(@T Sample<X> this) {
        Runnable lambda = () -> {};
        Function<String, Object> maker = @T StringBuilder::new;
        Function<Object, List<Object>> lister = @T List::<@T Object>of;
        Object anonymous = new @T Object() {};
    }

    synchronized <@T E extends @T Exception> @T int branches(
            final @P int a, List<? super @T String @T []> list, String... rest)
            throws @T E, java.io.IOException {
        @T long q = 1L << 40;
        switch (a) {
            case 1, 2, 3 -> q++;
        }
        switch (a) {
            case -1, 2000 -> q--;
        }
        try (@T AutoCloseable resource = null) {
            Object o = (@T String) list.toString();
            int[][] grid = new int[1][2];
            o = o instanceof @T String ? new int[3] : List.<@T String>of();
            int w = a;
            w += 1000;
            w++;
        } catch (@T Exception e) {
            q = 1;
        } finally {
            q = 2;
        }
        new StringBuilder(a > 0 ? "x" + a : "");
        return list.size();
    }
}
