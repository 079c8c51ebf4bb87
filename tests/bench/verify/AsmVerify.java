import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.Collections;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.util.CheckClassAdapter;

/** AsmVerify JAR ROUNDS: checks every class of a jar that is on the class path, several times. */
public class AsmVerify {
    public static void main(String[] args) throws Exception {
        for (int round = Integer.parseInt(args[1]); round > 0; round--) {
            long start = System.nanoTime();
            verify(args[0]);
            System.out.println((System.nanoTime() - start) / 1e9);
        }
    }

    private static void verify(String path) throws Exception {
        StringWriter faults = new StringWriter();
        try (ZipFile jar = new ZipFile(path)) {
            for (ZipEntry entry : Collections.list(jar.entries())) {
                if (entry.getName().endsWith(".class")) {
                    CheckClassAdapter.verify(new ClassReader(jar.getInputStream(entry)), false,
                                             new PrintWriter(faults));
                }
            }
        }
        if (!faults.toString().isEmpty()) {
            throw new AssertionError(faults);
        }
    }
}
