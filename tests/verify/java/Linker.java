import java.io.IOException;
import java.lang.invoke.MethodHandles;
import java.net.URLEncoder;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * Linker FOLDER LIBRARY...: links each class file of the folder, in a loader of its own that also
 * has the classes of the jars and folders, and runs none of their code. A line for each gives the
 * file, the stage reached, the error, its message, and the names that the loader was asked for
 * while linking. The last two are URL-encoded.
 */
public class Linker extends ClassLoader {
    private final Map<String, byte[]> library;
    private final List<String> requests = new ArrayList<>();
    private String stage = "define";

    Linker(Map<String, byte[]> library) {
        super(getPlatformClassLoader());
        this.library = library;
    }

    @Override
    protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
        requests.add(name);
        return super.loadClass(name, resolve);
    }

    @Override
    protected Class<?> findClass(String name) throws ClassNotFoundException {
        byte[] bytes = library.get(name.replace('.', '/') + ".class");
        if (bytes == null) {
            throw new ClassNotFoundException(name);
        }
        return defineClass(name, bytes, 0, bytes.length);
    }

    /**
     * Looking for a member links its class. This member does not exist, so nothing else is done.
     */
    private static void link(Class<?> type) throws Throwable {
        try {
            MethodHandles.privateLookupIn(type, MethodHandles.lookup())
                .findStaticGetter(type, "no such field", int.class);
        } catch (NoSuchFieldException expected) {
            return;
        } catch (IllegalAccessException wrapper) {
            throw wrapper.getCause();
        }
    }

    private void defineAndLink(byte[] bytes) throws Throwable {
        Class<?> type = defineClass(null, bytes, 0, bytes.length);
        stage = "supertypes";
        for (Class<?> parent :
            Stream.concat(Stream.ofNullable(type.getSuperclass()), Stream.of(type.getInterfaces()))
                .toList()) {
            if (parent.getClassLoader() == this) {
                link(parent);
            }
        }
        stage = "link";
        requests.clear();
        link(type);
    }

    private String judge(byte[] bytes) {
        String error = "", message = "";
        try {
            defineAndLink(bytes);
        } catch (Throwable thrown) {
            error = thrown.getClass().getSimpleName();
            message = String.valueOf(thrown.getMessage());
        }
        return String.join(
            "\t", stage, error, encode(message), encode(String.join("\n", requests)));
    }

    private static String encode(String text) {
        return URLEncoder.encode(text, StandardCharsets.UTF_8);
    }

    public static void main(String[] args) throws IOException {
        Map<String, byte[]> library = new HashMap<>();
        for (int i = args.length - 1; i > 0; i--) {
            library.putAll(Library.read(Path.of(args[i])));
        }
        Library.read(Path.of(args[0]))
            .forEach(
                (file,
                    bytes) -> System.out.println(file + "\t" + new Linker(library).judge(bytes)));
    }
}
