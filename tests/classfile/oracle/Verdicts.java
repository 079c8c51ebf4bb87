import java.io.IOException;
import java.util.Collections;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;

/** Prints what the JVM makes of each entry of a zip, when it is defined as a class. */
public class Verdicts extends ClassLoader {
    String judge(byte[] bytes) {
        try {
            defineClass(null, bytes, 0, bytes.length);
            return "ok";
        } catch (UnsupportedClassVersionError e) {
            return "version";
        } catch (ClassFormatError e) {
            return "format " + e.getMessage().replaceAll("[^ -~]", "?");
        } catch (LinkageError | SecurityException e) {
            // Supertypes are loaded partway through the format checks, so these settle nothing.
            return String.valueOf(e.getMessage()).contains("ACC_MODULE") ? "module" : "unknown";
        }
    }

    public static void main(String[] args) throws IOException {
        try (ZipFile zip = new ZipFile(args[0])) {
            for (ZipEntry entry : Collections.list(zip.entries())) {
                System.out.println(new Verdicts().judge(zip.getInputStream(entry).readAllBytes()));
            }
        }
    }
}
