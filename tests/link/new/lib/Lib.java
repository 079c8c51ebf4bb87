package lib;

/** Every change from old/ breaks the program in another way. */
public class Lib {
    static class Hidden {}
    public abstract static class MadeAbstract {}
    public static final class MadeFinal {}
    public interface MadeInterface { static void run() {} }
    public static class MadeClass { public void run() {} }
    public static class Base { public final void finish() {} }
    public interface Grows { void first(); void second(); }
    public interface GrowsUnused { void first(); void second(); }
    public interface Left { default void both() {} }
    public interface Right { default void both() {} }
    public static class Unchanged { public static int value() { return 1; } }

    public static long retypedField;
    private static int privateField;
    public static final int finalField = Unchanged.value();
    public int instanceField;

    public static long retyped() { return 0; }
    private static void madePrivate() {}
    public void madeInstance() {}
    public static void callSecond(Grows grows) { grows.second(); }
}
