// Asks the platform beans what a program can check for itself. No line depends on the VM.
import java.lang.management.*;
import java.util.*;
import java.util.concurrent.*;
import java.util.concurrent.locks.*;
import javax.management.*;

public class Beans {
    static final com.sun.management.ThreadMXBean THREADS =
            (com.sun.management.ThreadMXBean) ManagementFactory.getThreadMXBean();
    static Object kept;

    interface Task { void run() throws Exception; }

    static void show(Object... values) { System.out.println(Arrays.deepToString(values)); }

    static Thread start(String name, Task task) {
        Thread thread = new Thread(() -> {
            try {
                task.run();
            } catch (Exception e) {
                throw new AssertionError(e);
            }
        }, name);
        thread.setDaemon(true);
        thread.start();
        return thread;
    }

    static void await(Thread thread, Thread.State state) throws InterruptedException {
        while (thread.getState() != state) Thread.sleep(1);
    }

    static boolean isOrdered(MemoryUsage usage) {
        return usage.getUsed() <= usage.getCommitted()
                && (usage.getMax() < 0 || usage.getCommitted() <= usage.getMax());
    }

    static void runtime() throws Exception {
        RuntimeMXBean runtime = ManagementFactory.getRuntimeMXBean();
        long uptime = runtime.getUptime();
        Thread.sleep(20);
        show("runtime", runtime.getPid() == ProcessHandle.current().pid(), runtime.getUptime() >= uptime + 19,
                Math.abs(runtime.getStartTime() + runtime.getUptime() - System.currentTimeMillis()) < 5000,
                runtime.getManagementSpecVersion(), runtime.getInputArguments().contains("-Xmx64m"));
        ClassLoadingMXBean classes = ManagementFactory.getClassLoadingMXBean();
        long loaded = classes.getTotalLoadedClassCount();
        kept = new Object() {};
        show("classes", classes.getTotalLoadedClassCount() > loaded, classes.isVerbose());
        show("processors", ManagementFactory.getOperatingSystemMXBean().getAvailableProcessors()
                == Runtime.getRuntime().availableProcessors());
    }

    static long peakOfHeap() {
        return ManagementFactory.getMemoryPoolMXBeans().stream().filter(p -> p.getType() == MemoryType.HEAP)
                .mapToLong(p -> p.getPeakUsage().getUsed()).sum();
    }

    static void memory() {
        MemoryMXBean memory = ManagementFactory.getMemoryMXBean();
        List<GarbageCollectorMXBean> collectors = ManagementFactory.getGarbageCollectorMXBeans();
        long collections = collectors.stream().mapToLong(c -> c.getCollectionCount()).sum();
        kept = new byte[12 << 20];
        kept = null;
        System.gc();
        show("memory", isOrdered(memory.getHeapMemoryUsage()), isOrdered(memory.getNonHeapMemoryUsage()),
                memory.getHeapMemoryUsage().getUsed() < 12 << 20, peakOfHeap() >= 12 << 20);
        ManagementFactory.getMemoryPoolMXBeans().forEach(MemoryPoolMXBean::resetPeakUsage);
        show("peak after a reset", peakOfHeap() < 12 << 20);
        show("collections", collectors.stream().mapToLong(c -> c.getCollectionCount()).sum() > collections);
        var last = collectors.stream().map(c -> ((com.sun.management.GarbageCollectorMXBean) c).getLastGcInfo())
                .filter(Objects::nonNull).max(Comparator.comparing(info -> info.getEndTime())).get();
        show("last collection", last.getDuration() >= 0, last.getMemoryUsageAfterGc().containsKey("Metaspace"));
        boolean agree = true;
        for (MemoryManagerMXBean manager : ManagementFactory.getMemoryManagerMXBeans()) {
            for (MemoryPoolMXBean pool : ManagementFactory.getMemoryPoolMXBeans()) {
                agree &= List.of(manager.getMemoryPoolNames()).contains(pool.getName())
                        == List.of(pool.getMemoryManagerNames()).contains(manager.getName());
            }
        }
        show("pools and managers agree", agree);
    }

    static void usage() throws Exception {
        long cpu = THREADS.getCurrentThreadCpuTime(), bytes = THREADS.getCurrentThreadAllocatedBytes();
        kept = new long[100_000];
        long allocated = THREADS.getCurrentThreadAllocatedBytes() - bytes;
        show("allocated", allocated >= 800_000 && allocated < 900_000);
        Thread ended = start("ended", () -> {}), idle = start("idle", () -> Thread.sleep(1 << 30));
        ended.join();
        await(idle, Thread.State.TIMED_WAITING);
        long[] ids = {Thread.currentThread().getId(), idle.getId(), ended.getId()};
        long[] times = THREADS.getThreadCpuTime(ids);
        show("cpu", times[0] > cpu, times[1] > 0 && times[1] < times[0], times[2],
                THREADS.getThreadUserTime(idle.getId()) < times[0], THREADS.getThreadAllocatedBytes(ids)[2]);
        THREADS.resetPeakThreadCount();
        show("counts", THREADS.getThreadCount() == THREADS.getAllThreadIds().length,
                THREADS.getPeakThreadCount() == THREADS.getThreadCount(),
                THREADS.getThreadCount() - THREADS.getDaemonThreadCount(), THREADS.getThreadInfo(ended.getId()));
    }

    static void describe(Thread thread) {
        ThreadInfo info = THREADS.getThreadInfo(new long[] {thread.getId()}, true, true)[0];
        show(info.getThreadName(), info.getThreadState(), info.getLockInfo().getClassName(),
                info.getLockOwnerName(), info.isInNative(), info.getStackTrace()[0].getMethodName(),
                Arrays.stream(info.getLockedMonitors())
                        .map(m -> m.getClassName() + " at " + m.getLockedStackFrame()).toList(),
                Arrays.stream(info.getLockedSynchronizers()).map(LockInfo::getClassName).toList());
    }

    static void locks() throws Exception {
        Object monitor = new StringBuilder(), condition = new int[0];
        Lock lock = new ReentrantLock();
        Thread waiter = start("waiter", () -> { synchronized (condition) { condition.wait(); } });
        await(waiter, Thread.State.WAITING);
        show("no deadlock", THREADS.findDeadlockedThreads());

        // One thread holds the monitor and wants the lock, the other the reverse.
        Phaser both = new Phaser(2);
        Thread left = start("left", () -> {
            synchronized (monitor) {
                both.arriveAndAwaitAdvance();
                lock.lock();
            }
        });
        Thread right = start("right", () -> {
            lock.lock();
            both.arriveAndAwaitAdvance();
            synchronized (monitor) { show("unreachable"); }
        });
        while (THREADS.findDeadlockedThreads() == null) Thread.sleep(1);
        show("deadlock", Arrays.stream(THREADS.getThreadInfo(THREADS.findDeadlockedThreads()))
                .map(ThreadInfo::getThreadName).sorted().toList(), THREADS.findMonitorDeadlockedThreads());
        for (Thread thread : List.of(waiter, left, right)) describe(thread);
        show("dump", Arrays.stream(THREADS.dumpAllThreads(true, true, 2))
                .filter(info -> info.getThreadId() == left.getId()).map(info -> info.getStackTrace().length).toList());
    }

    // An attribute may be unsupported, but none may fail in another way.
    static void server() throws Exception {
        MBeanServer server = ManagementFactory.getPlatformMBeanServer();
        Set<String> types = new TreeSet<>();
        for (ObjectName name : server.queryNames(null, null)) {
            if (name.getDomain().equals("jdk.management.jfr")) continue;
            for (MBeanAttributeInfo attribute : server.getMBeanInfo(name).getAttributes()) {
                try {
                    server.getAttribute(name, attribute.getName());
                    if (name.getDomain().startsWith("java.")) types.add(name.getKeyProperty("type"));
                } catch (RuntimeMBeanException e) {
                    if (!(e.getCause() instanceof UnsupportedOperationException)) throw e;
                }
            }
        }
        types.remove("Compilation");
        show("types", types);
    }

    public static void main(String[] args) throws Exception {
        runtime();
        memory();
        usage();
        locks();
        server();
    }
}
