// Runs Natives in a loader of its own, which FindClass must then use, in JNI_OnLoad too.
import java.lang.reflect.InvocationTargetException;
import java.net.*;
import java.nio.file.*;

public class Isolated {
    static ClassLoader newLoader() throws Exception {
        URL[] path = {Path.of(System.getProperty("java.class.path")).toUri().toURL()};
        return new URLClassLoader("isolated", path, null);
    }

    public static void load() {
        System.loadLibrary("natives");
    }

    /** Only one loader can have a library, so this ends once the earlier one has been unloaded. */
    static void loadInNewLoader() throws Exception {
        while (true) {
            try {
                newLoader().loadClass("Isolated").getMethod("load").invoke(null);
                return;
            } catch (InvocationTargetException e) {
                if (!e.getCause().getMessage().contains("already loaded")) throw e;
                System.gc();
            }
        }
    }

    public static void main(String[] args) throws Exception {
        if (args.length == 0) {
            newLoader().loadClass("Natives").getMethod("main", String[].class).invoke(null, (Object) args);
            return;
        }
        loadInNewLoader();
        loadInNewLoader();
        System.out.println("loaded again");
    }
}
