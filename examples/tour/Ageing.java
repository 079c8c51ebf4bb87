import java.lang.management.GarbageCollectorMXBean;
import java.lang.management.ManagementFactory;
import java.lang.management.MemoryPoolMXBean;
import java.util.List;

/** Keeps half a megabyte alive through several young collections, and shows where it lies. */
public class Ageing {
    static Object kept, garbage;

    static long collections(List<GarbageCollectorMXBean> collectors) {
        return collectors.stream().mapToLong(GarbageCollectorMXBean::getCollectionCount).sum();
    }

    public static void main(String[] args) {
        List<GarbageCollectorMXBean> collectors = ManagementFactory.getGarbageCollectorMXBeans();
        List<MemoryPoolMXBean> pools = ManagementFactory.getMemoryPoolMXBeans();
        kept = new byte[512][1008];
        for (int round = 1; round <= 4; round++) {
            while (collections(collectors) < round)
                garbage = new byte[10_000];
            for (MemoryPoolMXBean pool : pools)
                if (pool.getName().matches("(?i).*(survivor|old).*") && pool.getUsage().getUsed() > 500_000)
                    System.out.println("after collection " + round + ": in " + pool.getName());
        }
    }
}
