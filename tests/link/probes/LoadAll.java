import java.util.*;
import java.util.jar.*;

/** Prints each class of a jar on the class path that cannot be loaded, with the error. */
public class LoadAll {
    public static void main(String[] args) throws Exception {
        for (JarEntry entry : Collections.list(new JarFile(args[0]).entries())) {
            if (!entry.getName().endsWith(".class") || entry.getName().contains("-")) continue;
            String name = entry.getName().replace(".class", "").replace('/', '.');
            try {
                Class.forName(name, false, LoadAll.class.getClassLoader());
            } catch (LinkageError e) {
                System.out.println(name + " " + e.getClass().getSimpleName() + " " + e.getMessage());
            }
        }
    }
}
