// Runs Natives in a loader of its own, which FindClass must then use, in JNI_OnLoad too.
import java.net.*;
import java.nio.file.*;

public class Isolated {
    public static void main(String[] args) throws Exception {
        URL[] path = {Path.of(System.getProperty("java.class.path")).toUri().toURL()};
        ClassLoader loader = new URLClassLoader("isolated", path, null);
        loader.loadClass("Natives").getMethod("main", String[].class).invoke(null, (Object) args);
    }
}
