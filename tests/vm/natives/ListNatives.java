import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassVisitor;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;

/** Prints the full name of each native method in the JDK's modules. */
public class ListNatives {
    static void list(ClassReader file) {
        file.accept(new ClassVisitor(Opcodes.ASM9) {
            @Override
            public MethodVisitor visitMethod(int access, String name, String type, String generic, String[] thrown) {
                if ((access & Opcodes.ACC_NATIVE) != 0) System.out.println(file.getClassName().replace('/', '.') + "." + name);
                return null;
            }
        }, ClassReader.SKIP_CODE);
    }

    public static void main(String[] args) throws Exception {
        for (Path path : Files.walk(Path.of(URI.create("jrt:/"))).toList())
            if (path.toString().endsWith(".class")) list(new ClassReader(Files.readAllBytes(path)));
    }
}
