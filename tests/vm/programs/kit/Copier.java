package kit;

import java.io.IOException;
import java.io.InputStream;
import java.util.List;

/** A child-first loader that defines its own copies of the named classes. */
public class Copier extends ClassLoader {
    private final List<String> own;

    public Copier(String name, String... own) {
        super(name, getSystemClassLoader());
        this.own = List.of(own);
    }

    public static byte[] bytes(String name) {
        try (InputStream in = getSystemResourceAsStream(name.replace('.', '/').concat(".class"))) {
            return in.readAllBytes();
        } catch (IOException e) {
            throw new IllegalStateException(e);
        }
    }

    public Class<?> define(String name, byte[] file) { return defineClass(name, file, 0, file.length); }

    @Override protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
        if (!own.contains(name)) return super.loadClass(name, resolve);
        synchronized (getClassLoadingLock(name)) {
            Class<?> known = findLoadedClass(name);
            return known != null ? known : define(name, bytes(name));
        }
    }

    @SuppressWarnings("unchecked")
    public <T> T make(String name) throws ReflectiveOperationException {
        return (T) loadClass(name).getConstructor().newInstance();
    }
}
