// Waits for the test's signal, with a shutdown hook and a handler of its own.
import sun.misc.Signal;

public class Signals {
    public static void main(String[] args) throws Exception {
        Runtime.getRuntime().addShutdownHook(new Thread(() -> System.out.println("hook")));
        Signal.handle(new Signal("USR2"), signal -> {
            System.out.println("handled " + signal);
            Runtime.getRuntime().halt(3);
        });
        synchronized (Signals.class) {
            System.out.println("ready");
            System.in.read();
        }
    }
}
