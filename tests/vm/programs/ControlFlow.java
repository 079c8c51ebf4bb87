// Switches, exception tables, finally blocks, suppressed exceptions and the monitors released by a throw.
// test: core
import static kit.Kit.*;

public class ControlFlow {
    enum Colour { RED, GREEN, BLUE }
    record Door(String name) implements AutoCloseable {
        public void close() { throw new IllegalStateException(name); }
    }

    static int dense(int n) {
        int r = 0;
        switch (n) { case -2: r++; case -1: r++; break; case 0: r = 7; default: r += 10; case 2: r += 100; }
        return r;
    }
    static int top(int n) { return switch (n) { case 0x7ffffffd -> 1; case 0x7ffffffe -> 2; case 0x7fffffff -> 3; default -> 0; }; }
    static int sparse(int n) { return switch (n) { case 0x80000000 -> 1; case -1 -> 2; case 1000 -> 3; case 0x7fffffff -> 4; default -> 0; }; }
    static int text(String s) { return switch (s) { case "Aa" -> 1; case "BB" -> 2; case "" -> 3; default -> 0; }; }
    static int kept() { int n = 1; try { return n; } finally { n = 2; } }
    static int swallowed() { try { throw new Error(); } finally { return 3; } }

    static String nested(int mode) {
        String path = "";
        for (int i = 0; i < 2; i++) {
            try {
                try {
                    if (mode == 0) continue;
                    if (mode == 1) break;
                    path += 1 + 10 / (mode - 2);
                    path += new int[mode - 4].length;
                    throw new AssertionError();
                } catch (ArithmeticException e) {
                    path += "A";
                    throw new IllegalStateException();
                } catch (IllegalStateException e) {
                    path += "wrong";
                } finally {
                    path += "f";
                }
            } catch (RuntimeException | AssertionError e) {
                path += e.getClass().getSimpleName();
            }
        }
        return path;
    }
    static synchronized void locked(Object inner) { synchronized (inner) { throw new Error("locked"); } }

    public static void main(String[] args) {
        for (int n : new int[] {0x80000000, -3, -2, -1, 0, 1, 2, 1000, 0x7fffffff}) show("switch " + n, dense(n), top(n), sparse(n));
        show("strings", text("Aa"), text("BB"), text("C#"), text(""));
        for (Colour c : Colour.values()) show("enum", switch (c) { case RED, BLUE -> c.name(); case GREEN -> "middle"; });
        show("finally", kept(), swallowed());
        for (int mode = 0; mode < 5; mode++) show("mode " + mode, nested(mode));
        explain("throw under locks", () -> locked(args));
        show("held", Thread.holdsLock(args), Thread.holdsLock(ControlFlow.class));
        try (Door a = new Door("a"); Door b = new Door("b")) {
            throw new Exception("body");
        } catch (Exception e) {
            show("suppressed", e, e.getSuppressed(), frames(e.getSuppressed()[0].getStackTrace(), 9));
        }
    }
}
