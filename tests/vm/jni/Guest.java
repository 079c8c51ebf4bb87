// What embed.c calls.
public class Guest {
    static void describeThread() {
        Thread self = Thread.currentThread();
        System.out.println(String.join(" ", self.toString(), String.valueOf(self.isDaemon()),
                System.getProperty("greeting")));
    }

    static void fail() {
        Thread.currentThread().setUncaughtExceptionHandler((t, e) -> System.out.println(e));
        throw new IllegalStateException("pending at the detach");
    }

    static void leaveWork() {
        Runtime.getRuntime().addShutdownHook(new Thread(() -> System.out.println("shutdown hook")));
        new Thread(() -> {
            java.util.concurrent.locks.LockSupport.parkNanos(50_000_000);
            System.out.println("the last thread ends");
        }).start();
    }

    static void exit() { System.exit(7); }
}
