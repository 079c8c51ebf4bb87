import org.objectweb.asm.*;

/** Initialises the last of a chain of classes that is too long for the stack, then carries on. */
public class Tower extends ClassLoader {
    public static void main(String[] args) throws Exception {
        Tower loader = new Tower();
        String parent = "java/lang/Object";
        for (int i = 0; i < 20000; i++) {
            ClassWriter writer = new ClassWriter(0);
            writer.visit(Opcodes.V17, Opcodes.ACC_PUBLIC, "C" + i, null, parent, null);
            byte[] file = writer.toByteArray();
            parent = loader.defineClass(null, file, 0, file.length).getName();
        }
        try {
            Class.forName(parent, true, loader);
        } catch (StackOverflowError e) {
            System.out.println("overflow");
        }
        System.out.println(Class.forName("C10", true, loader));
    }
}
