// A class loaded late overrides a method that running compiled code had bound, in this thread or another.
// test: jit
import static kit.Kit.*;

public class LateOverride {
    public static class Base { public int step(int n) { return n + 1; } }
    public static class Second extends Base { public int step(int n) { return n + 1000; } }
    public interface Rule { default int weight() { return 1; } }
    public static class Light implements Rule {}
    public static class Heavy implements Rule { public int weight() { return 50; } }
    public static class Gate { public boolean open() { return false; } }
    public static class OpenGate extends Gate { public boolean open() { return true; } }
    static class Lazy { static int value = 7; static { show("Lazy initialised at", progress); } }
    static Base current = new Base();
    static Rule rule = new Light();
    static volatile Gate gate = new Gate();
    static int progress;

    static Object make(String name) throws Exception { return Class.forName("LateOverride$" + name).getConstructor().newInstance(); }

    static int inner(int i) throws Exception {
        if (i == 900_000) current = (Base) make("Second");
        if (i == 950_000) rule = (Rule) make("Heavy");
        return current.step(i) + rule.weight();
    }

    static long middle(int i, double carried) throws Exception {
        progress = i;
        return (long) carried + current.step(1) + inner(i) + current.step(2) + (i >= 990_000 ? Lazy.value : 0);
    }

    public static void main(String[] args) throws Exception {
        long sum = 0;
        for (int i = 0; i < 1_000_000; i++) {
            sum += middle(i, i * 0.5);
            if (i % 100_000 == 0 || i == 950_000) show("at " + i, sum);
        }
        show("total", sum);
        Thread spinner = start("spinner", () -> { while (!gate.open()) {} show("spinner saw the override"); });
        Thread.sleep(150);
        gate = (Gate) make("OpenGate");
        spinner.join();
    }
}
