// Lists the collector's beans.
import java.lang.management.*;

public class Collectors {
    public static void main(String[] args) {
        System.gc();
        for (GarbageCollectorMXBean bean : ManagementFactory.getGarbageCollectorMXBeans())
            System.out.println(bean.getName() + " " + (bean.getCollectionCount() > 0));
    }
}
