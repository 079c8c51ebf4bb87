import com.sun.management.HotSpotDiagnosticMXBean;
import java.lang.management.ManagementFactory;

/** Reads and writes flags through the bean. */
public class Flags {
    public static void main(String[] args) {
        var bean = ManagementFactory.getPlatformMXBean(HotSpotDiagnosticMXBean.class);
        String[][] changes = {
            {"HeapDumpOnOutOfMemoryError", "true"}, {"HeapDumpPath", "d\u00e9p\u00f4t"},
            {"HeapDumpGzipLevel", "3"}, {"HeapDumpGzipLevel", "10"}, {"MaxHeapSize", "1"}, {"Nothing", "1"},
        };
        System.out.println(bean.getVMOption("HeapDumpPath"));
        System.out.println(bean.getVMOption("DisableExplicitGC"));
        System.out.println(bean.getVMOption("MaxHeapSize").getValue());
        for (String[] change : changes) {
            try {
                bean.setVMOption(change[0], change[1]);
                System.out.println(bean.getVMOption(change[0]));
            } catch (IllegalArgumentException e) {
                System.out.println("refused " + change[0]);
            }
        }
        System.out.println(bean.getDiagnosticOptions().stream().anyMatch(o -> o.getName().equals("HeapDumpPath")));
    }
}
