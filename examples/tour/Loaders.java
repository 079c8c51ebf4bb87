import java.io.IOException;
import java.io.InputStream;
import java.util.HashMap;
import java.util.Map;
import java.util.ServiceLoader;
import java.util.spi.ToolProvider;

/** Delegation to the parent, and three ways round it. */
public class Loaders {
    public static class Part { }

    /** Defines Part itself, or takes it from a sibling, before it asks its parent. */
    static class Own extends ClassLoader {
        final Map<String, ClassLoader> imports = new HashMap<>();

        Own(String name) {
            super(name, getSystemClassLoader());
        }

        @Override
        protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
            if (imports.containsKey(name))
                return imports.get(name).loadClass(name);
            if (!name.equals(Part.class.getName()))
                return super.loadClass(name, resolve);
            Class<?> known = findLoadedClass(name);
            return known != null ? known : define(name);
        }

        private Class<?> define(String name) throws ClassNotFoundException {
            try (InputStream file = getResourceAsStream(name + ".class")) {
                byte[] bytes = file.readAllBytes();
                return defineClass(name, bytes, 0, bytes.length);
            } catch (IOException e) {
                throw new ClassNotFoundException(name, e);
            }
        }
    }

    static void show(String how, Class<?> cls) {
        ClassLoader loader = cls.getClassLoader();
        System.out.println(how + ": " + cls.getName() + " from "
            + (loader == null ? "boot" : loader.getName()));
    }

    /** ServiceLoader belongs to the boot loader, which cannot see the tools' classes. */
    static Class<?> findTool() {
        return ServiceLoader.load(ToolProvider.class).stream().map(ServiceLoader.Provider::type)
            .filter(type -> type.getName().contains("Javac")).findFirst().orElse(null);
    }

    public static void main(String[] args) throws Exception {
        ClassLoader app = ClassLoader.getSystemClassLoader();
        String part = Part.class.getName();
        for (String name : new String[] {"java.lang.String", "java.sql.Date", part})
            show("parent first", app.loadClass(name));

        Own web = new Own("web"), bundle = new Own("bundle");
        show("child first", web.loadClass(part));
        System.out.println("the same class as app's? " + (web.loadClass(part) == Part.class));

        show("context loader", findTool());
        Thread.currentThread().setContextClassLoader(ClassLoader.getPlatformClassLoader());
        System.out.println("with platform as the context: " + findTool());

        bundle.imports.put(part, web);
        show("sibling", bundle.loadClass(part));
    }
}
