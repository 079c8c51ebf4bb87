import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassWriter;

/** Copies a folder of classes through ASM, which builds each pool anew, here after 300 entries. */
public class Renumber {
    public static void main(String[] args) throws Exception {
        for (File file : new File(args[0]).listFiles()) {
            ClassWriter writer = new ClassWriter(0);
            for (int i = 0; i < 300; i++) {
                writer.newUTF8("padding " + i);
            }
            new ClassReader(Files.readAllBytes(file.toPath())).accept(writer, 0);
            Files.write(Path.of(args[1], file.getName()), writer.toByteArray());
        }
    }
}
