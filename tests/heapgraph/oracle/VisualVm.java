import java.io.BufferedOutputStream;
import java.io.File;
import java.io.PrintStream;
import org.graalvm.visualvm.lib.jfluid.heap.Heap;
import org.graalvm.visualvm.lib.jfluid.heap.HeapFactory;
import org.graalvm.visualvm.lib.jfluid.heap.Instance;
import org.graalvm.visualvm.lib.jfluid.heap.JavaClass;

/**
 * VisualVm DUMP classes|objects: what VisualVM's heap library finds. A class is a line as in
 * heapgraph's histogram, and an object a line of its id, its size and its retained size.
 */
public class VisualVm {
    public static void main(String[] args) throws Exception {
        Heap heap = HeapFactory.createHeap(new File(args[0]));
        PrintStream out = new PrintStream(new BufferedOutputStream(System.out), false, "UTF-8");
        for (JavaClass cls : heap.getAllClasses()) {
            if (args[1].equals("objects")) {
                for (Instance object : cls.getInstances()) {
                    out.printf("0x%x %d %d%n", object.getInstanceId(), object.getSize(),
                            object.getRetainedSize());
                }
            } else if (cls.getInstancesCount() > 0) {
                out.printf("%d %d %d %s%n", cls.getInstancesCount(), cls.getAllInstancesSize(),
                        cls.getRetainedSizeByClass(), cls.getName());
            }
        }
        out.flush();
    }
}
