package lib;

/** The library that the program is compiled against. Its other version is in new/. */
public class Lib {
    public static class Removed {}
    public static class RemovedBase {}
    public static class RemovedException extends RuntimeException {}
    public static class RemovedArgument {}
    public static class Hidden {}
    public static class MadeAbstract {}
    public static class MadeFinal {}
    public static class MadeInterface { public static void run() {} }
    public interface MadeClass { void run(); }
    public static class Base { public void finish() {} }
    public interface Grows { void first(); }
    public interface GrowsUnused { void first(); }
    public interface Left { default void both() {} }
    public interface Right {}
    public static class Unchanged { public static int value() { return 1; } }

    public static int removedField, retypedField, privateField, finalField, instanceField;

    public static void removed() {}
    public static void removedHandle() {}
    public static void removedFromCallback() {}
    public static void removedFromInitializer() {}
    public static void removedFromDefault() {}
    public static void removedFromDeadCode() {}
    public static int retyped() { return 0; }
    public static void madePrivate() {}
    public static void madeInstance() {}
    public static void callSecond(Grows grows) {}
}
