import java.io.File;
import org.graalvm.visualvm.lib.jfluid.heap.GCRoot;
import org.graalvm.visualvm.lib.jfluid.heap.Heap;
import org.graalvm.visualvm.lib.jfluid.heap.HeapFactory;
import org.graalvm.visualvm.lib.jfluid.heap.Instance;
import org.graalvm.visualvm.lib.jfluid.heap.JavaFrameGCRoot;

/** What VisualVM's reader finds in a dump of Hoard. */
public class Roots {
    public static void main(String[] args) throws Exception {
        Heap heap = HeapFactory.createHeap(new File(args[0]));
        Instance chain = (Instance) heap.getJavaClassByName("Hoard").getValueOfStaticField("chain");
        System.out.println(heap.getJavaClassByName("Hoard$Node").getInstancesCount() + " nodes, the first is "
                + chain.getValueOfField("number") + " and retains " + chain.getRetainedSize() / chain.getSize());
        System.out.println(heap.getSystemProperties().getProperty("java.vm.vendor"));
        for (GCRoot root : heap.getGCRoots()) {
            if (root instanceof JavaFrameGCRoot frame && root.getInstance().getJavaClass().getName().equals("Hoard$Local")) {
                System.out.println("local of " + frame.getThreadGCRoot().getStackTrace()[frame.getFrameNumber()].getMethodName());
                break;
            }
        }
    }
}
