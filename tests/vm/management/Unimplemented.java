// Asks for one of HotSpot's internal counters, which the VM does not keep.
import java.lang.management.ManagementFactory;

public class Unimplemented {
    public static void main(String[] args) throws Exception {
        ManagementFactory.getRuntimeMXBean();
        Object bean = Class.forName("sun.management.ManagementFactoryHelper")
                .getMethod("getHotspotClassLoadingMBean").invoke(null);
        Class.forName("sun.management.HotspotClassLoadingMBean").getMethod("getMethodDataSize").invoke(bean);
    }
}
