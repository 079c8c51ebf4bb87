import java.lang.invoke.MethodHandles;
import java.nio.file.Files;
import java.nio.file.Path;

/** Prints what comes of each argument: a class to initialise, or a file to define as hidden. */
public class Attempts {
    public static void main(String[] args) throws Exception {
        for (String name : args) {
            try {
                if (name.endsWith(".class")) {
                    MethodHandles.lookup().defineHiddenClass(
                        Files.readAllBytes(Path.of(name)), true);
                } else {
                    Class.forName(name);
                }
                System.out.println("passed");
            } catch (LinkageError error) {
                System.out.println(error.getClass().getSimpleName());
                System.err.println(error.getMessage());
            }
        }
    }
}
