package app;

import java.util.List;
import java.util.function.Consumer;
import lib.Lib;

/** Runs each case, and prints the error that it meets: class, line and message. */
public class Cases {
    static class Orphan extends Lib.RemovedBase {}
    static class ExtendsFinal extends Lib.MadeFinal {}
    static class OverridesFinal extends Lib.Base { public void finish() {} }
    static class Behind implements Lib.Grows { public void first() {} }
    static class Harmless implements Lib.GrowsUnused { public void first() {} }
    static class Torn implements Lib.Left, Lib.Right {}
    static class Callback { public String toString() { Lib.removedFromCallback(); return ""; } }
    static class Initialized { static int value; static { Lib.removedFromInitializer(); } }
    static class NeverMade { public String toString() { Lib.removedFromDeadCode(); return ""; } }
    interface Task { void run(); default void twice() { Lib.removedFromDefault(); } }

    /** On its own, as the verifier loads the classes that a method catches. */
    static class Catcher {
        static void run() { try { Lib.Unchanged.value(); } catch (Lib.RemovedException e) { return; } }
    }

    private static int secret;
    static class Nestmate { static int peek() { return secret; } }
    static int local;

    static void run(int number) {
        switch (number) {
            case 0 -> new Lib.Removed();
            case 1 -> String.valueOf(Lib.Removed.class);
            case 2 -> new Orphan();
            case 3 -> Lib.removed();
            case 4 -> Lib.retyped();
            case 5 -> local = Lib.removedField;
            case 6 -> local = Lib.retypedField;
            case 7 -> local = Lib.privateField;
            case 8 -> Lib.finalField = 1;
            case 9 -> Lib.madePrivate();
            case 10 -> new Lib.Hidden();
            case 11 -> jdk.internal.misc.VM.isBooted();
            case 12 -> local = Lib.instanceField;
            case 13 -> Lib.madeInstance();
            case 14 -> Lib.MadeInterface.run();
            case 15 -> ((Lib.MadeClass) null).run();
            case 16 -> new ExtendsFinal();
            case 17 -> new OverridesFinal();
            case 18 -> new Torn().both();
            case 19 -> Lib.callSecond(new Behind());
            case 20 -> new Lib.MadeAbstract();
            case 21 -> ((Runnable) Lib::removedHandle).run();
            case 22 -> List.of((Consumer<Lib.RemovedArgument>) Object::hashCode);
            case 23 -> String.valueOf(new Callback());
            case 24 -> local = Initialized.value;
            case 25 -> ((Task) () -> {}).twice();
            case 26 -> Catcher.run();
            default -> new Harmless().first();
        }
    }

    public static void main(String[] args) {
        local = Nestmate.peek();
        for (int number = 0; number <= 27; number++) {
            try {
                run(number);
            } catch (LinkageError e) {
                StackTraceElement place = null;
                for (StackTraceElement frame : e.getStackTrace()) {
                    if (place == null && frame.getModuleName() == null && frame.getLineNumber() > 0) place = frame;
                }
                System.out.println(String.join("\t", e.getClass().getSimpleName(), place.getFileName(),
                        String.valueOf(place.getLineNumber()), e.getMessage()));
            }
        }
    }
}
