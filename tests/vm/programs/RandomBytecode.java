// Random valid methods, each run twice: as first translated, and after it has been quickened.
// Arguments: the seed, and a folder in which to keep the class files.
// test: core stress=1000
import fuzz.*;
import java.lang.reflect.*;
import java.nio.file.*;
import kit.*;

public class RandomBytecode {
    static final int CLASSES = 16;

    static void run(Method entry) throws IllegalAccessException {
        try {
            Checksum.add(entry.invoke(null));
        } catch (InvocationTargetException e) {
            Checksum.add(Box.digest(e.getCause()));
        }
    }

    public static void main(String[] args) throws Exception {
        long seed = args.length > 0 ? Long.parseLong(args[0]) : 0;
        for (int i = 0; i < CLASSES; i++) {
            String name = "Random" + i;
            Assembly assembly = new Generator(seed * CLASSES + i, name).generate();
            if (args.length > 1) {
                Files.write(Path.of(args[1], name + ".class"), assembly.toByteArray());
            }
            Class<?> generated = assembly.load();
            for (int entry = 0; entry < Generator.ENTRIES; entry++) {
                Method method = generated.getMethod("entry" + entry);
                run(method);
                run(method);
                Checksum.report(name + "." + method.getName());
            }
        }
    }
}
