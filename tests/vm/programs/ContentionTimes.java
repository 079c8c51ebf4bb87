// The time that threads spend blocked and waiting, as ThreadMXBean measures it.
// test: manage
import java.lang.management.ManagementFactory;
import java.lang.management.ThreadInfo;
import java.lang.management.ThreadMXBean;
import java.util.concurrent.locks.LockSupport;

public class ContentionTimes {
    static final ThreadMXBean THREADS = ManagementFactory.getThreadMXBean();
    static final Object LOCK = new Object();
    static volatile boolean done;

    static ThreadInfo info(Thread thread) {
        return THREADS.getThreadInfo(thread.getId());
    }

    static void await(Thread thread, Thread.State state) throws InterruptedException {
        while (thread.getState() != state) Thread.sleep(1);
    }

    public static void main(String[] args) throws Exception {
        Thread main = Thread.currentThread();
        System.out.println("off: " + info(main).getBlockedTime() + " " + info(main).getWaitedTime());
        THREADS.setThreadContentionMonitoringEnabled(true);
        Thread worker = new Thread(() -> {
            synchronized (LOCK) {
                while (!done) LockSupport.park();
            }
        });
        synchronized (LOCK) {
            worker.start();
            await(worker, Thread.State.BLOCKED);
            Thread.sleep(60);
            System.out.println("while blocked: " + (info(worker).getBlockedTime() >= 40) + " " + info(worker).getWaitedTime());
        }
        await(worker, Thread.State.WAITING);
        long blocked = info(worker).getBlockedTime();
        Thread.sleep(60);
        System.out.println("while parked: " + (info(worker).getBlockedTime() == blocked) + " " + (info(worker).getWaitedTime() >= 40));
        System.out.println("slept: " + (info(main).getWaitedTime() >= 100));
        THREADS.setThreadContentionMonitoringEnabled(false);
        System.out.println("off again: " + info(worker).getBlockedTime());
        THREADS.setThreadContentionMonitoringEnabled(true);
        System.out.println("reset: " + info(worker).getBlockedTime());
        done = true;
        LockSupport.unpark(worker);
    }
}
