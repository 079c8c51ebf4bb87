// The platform MXBeans report what the program can see for itself, and find deadlocks.
// test: manage collects -Xmx64m -Dprobe=yes
import static kit.Kit.*;
import java.lang.management.*;
import java.util.*;
import java.util.concurrent.*;

public class PlatformBeans {
    static Thread crossing(String name, Object first, Object second, CountDownLatch both) {
        Thread thread = new Thread(() -> {
            synchronized (first) {
                both.countDown();
                while (both.getCount() > 0) Thread.yield();
                synchronized (second) { show("unreachable"); }
            }
        }, name);
        thread.setDaemon(true);
        thread.start();
        return thread;
    }
    static long collections() { return ManagementFactory.getGarbageCollectorMXBeans().stream().mapToLong(b -> b.getCollectionCount()).sum(); }

    public static void main(String[] args) throws Exception {
        RuntimeMXBean runtime = ManagementFactory.getRuntimeMXBean();
        show("runtime", runtime.getSpecVersion(), runtime.getInputArguments().contains("-Dprobe=yes"), runtime.getPid() == ProcessHandle.current().pid());
        MemoryUsage heap = ManagementFactory.getMemoryMXBean().getHeapMemoryUsage();
        show("heap", heap.getUsed() <= heap.getCommitted(), heap.getCommitted() <= heap.getMax(), heap.getMax() <= 64 << 20);
        show("pools", ManagementFactory.getMemoryPoolMXBeans().stream().map(p -> p.getType()).distinct().sorted().toList());
        long before = collections(), loaded = ManagementFactory.getClassLoadingMXBean().getTotalLoadedClassCount();
        System.gc();
        new Object() {};
        show("counters rise", collections() > before, ManagementFactory.getClassLoadingMXBean().getTotalLoadedClassCount() > loaded);
        ThreadMXBean threads = ManagementFactory.getThreadMXBean();
        show("no deadlock yet", threads.findDeadlockedThreads(), threads.findMonitorDeadlockedThreads());
        CountDownLatch both = new CountDownLatch(2);
        Object text = new StringBuilder(), numbers = new int[0];
        Thread left = crossing("left", text, numbers, both), right = crossing("right", numbers, text, both);
        until(() -> threads.findMonitorDeadlockedThreads() != null);
        long[] ids = threads.findDeadlockedThreads();
        Arrays.sort(ids);
        show("deadlocked", Arrays.equals(ids, new long[] {left.getId(), right.getId()}));
        for (ThreadInfo info : threads.getThreadInfo(ids, true, false)) {
            MonitorInfo held = info.getLockedMonitors()[0];
            show(info.getThreadName(), info.getThreadState(), info.getLockInfo().getClassName(), info.getLockOwnerName(), info.isDaemon(),
                    held.getClassName(), held.getLockedStackDepth(), info.getStackTrace()[0].getMethodName());
        }
        show("unknown thread", threads.getThreadInfo(999_999), threads.getPeakThreadCount() >= 3);
    }
}
