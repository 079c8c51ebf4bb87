import java.util.Arrays;
import java.util.Map;
import java.util.Properties;
import java.util.TreeSet;

/** The Java half of exports.c. */
public class Exports {
    static native void describe(Class<?> subject);
    static native void shuffle(Object array, Object element);
    static native int hash(Object object);
    static native String intern(String string);
    static native Object invoke(Object constructor, Object method, Object... arguments);
    static native void fill(Throwable throwable, Properties properties);
    static native long clock(boolean isFine);
    static native void services();

    public static void main(String[] args) throws Exception {
        System.loadLibrary("natives");
        Runnable lambda = () -> {};
        for (Class<?> cls : new Class<?>[] {int.class, String[].class, Map.Entry.class, Thread.State.class, lambda.getClass()})
            describe(cls);
        shuffle(new long[] {1, 2, 3}, 7);
        shuffle(new String[] {"a", "b", "c"}, 7);
        System.out.println((hash(lambda) == System.identityHashCode(lambda)) + " " + hash(null));
        System.out.println(intern(new String("text")) == "text");
        System.out.println(invoke(StringBuilder.class.getConstructor(String.class),
                StringBuilder.class.getMethod("append", String.class), "twice"));
        Throwable throwable = new Throwable();
        Properties properties = new Properties();
        fill(throwable, properties);
        System.out.println(Arrays.toString(throwable.getStackTrace()));
        System.out.println(new TreeSet<>(properties.stringPropertyNames()) + properties.getProperty("sun.java.command"));
        System.out.println(System.nanoTime() <= clock(true) && clock(true) <= System.nanoTime());
        System.out.println(Math.abs(System.currentTimeMillis() - clock(false)) < 60_000);
        services();
    }
}
