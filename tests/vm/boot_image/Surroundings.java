import java.lang.module.ModuleDescriptor;
import java.nio.charset.Charset;
import java.util.*;
import java.util.concurrent.*;
import javax.tools.ToolProvider;

/** Prints the part of its surroundings that the argument names. */
public class Surroundings {
    static void settings() {
        System.out.println(System.getProperty("colour") + " " + System.getenv("SHAPE"));
        System.out.println(Locale.getDefault() + " " + TimeZone.getDefault().getID() + " " + Charset.defaultCharset());
        System.out.printf("%,.2f %s%n", 1234.5, Integer.valueOf(1000) == Integer.valueOf(1000));
        System.out.println(System.getProperty("user.dir") + " " + Surroundings.class.desiredAssertionStatus());
    }

    static void seeds() {
        System.out.println(Set.of("a", "b", "c", "d", "e", "f", "g", "h", "i", "j", "k", "l"));
        System.out.println(Object.class.getModule().getDescriptor().packages());
        System.out.println(new Random().nextLong());
    }

    static void describe(Module module) {
        Module self = Surroundings.class.getModule();
        ModuleDescriptor descriptor = module.getDescriptor();
        SortedSet<String> facts = new TreeSet<>();
        for (String name : module.getPackages()) {
            facts.add(name + (module.isExported(name, self) ? " exported" : "") + (module.isOpen(name, self) ? " open" : ""));
        }
        for (Module other : ModuleLayer.boot().modules()) {
            if (module.canRead(other)) facts.add("reads " + other.getName());
        }
        for (ModuleDescriptor.Requires requires : descriptor.requires()) {
            facts.add(requires.name() + requires.modifiers().contains(ModuleDescriptor.Requires.Modifier.TRANSITIVE));
        }
        ClassLoader loader = module.getClassLoader();
        System.out.println(module + " " + (loader == null ? null : loader.getName()) + " " + module.canRead(self) + " "
                + (module.getName() == module.getName().intern()) + " " + facts);
    }

    static void modules() throws Exception {
        ModuleLayer.boot().modules().stream().sorted(Comparator.comparing(Module::getName)).forEach(Surroundings::describe);
        System.out.println(ModuleLayer.boot().parents().get(0) == ModuleLayer.empty());
        System.out.println(ServiceLoader.load(java.util.spi.ToolProvider.class).stream().map(p -> p.type().getName()).sorted().toList());
        System.out.println(ClassLoader.getPlatformClassLoader().getResource("Surroundings.class") != null);
    }

    /** Threads race for the same classes of the compiler, through the VM and through its loader. */
    static void race(String... names) throws Exception {
        ClassLoader loader = ToolProvider.getSystemJavaCompiler().getClass().getClassLoader();
        CyclicBarrier start = new CyclicBarrier(4);
        List<Callable<List<Class<?>>>> tasks = new ArrayList<>();
        for (boolean asksLoader : new boolean[] {true, false, true, false}) {
            tasks.add(() -> {
                List<Class<?>> found = new ArrayList<>();
                for (String name : names) {
                    start.await();
                    found.add(asksLoader ? loader.loadClass(name) : Class.forName(name, false, loader));
                }
                return found;
            });
        }
        ExecutorService pool = Executors.newCachedThreadPool();
        Set<List<Class<?>>> results = new HashSet<>();
        for (Future<List<Class<?>>> result : pool.invokeAll(tasks)) results.add(result.get());
        pool.shutdown();
        for (List<Class<?>> classes : results) {
            for (Class<?> type : classes) {
                System.out.println(type + " " + type.getSuperclass() + " " + type.getModule() + " "
                        + type.getProtectionDomain().getCodeSource() + " "
                        + (type.getClassLoader() == null ? null : loader.getDefinedPackage(type.getPackageName())));
            }
        }
    }

    public static void main(String[] args) throws Exception {
        switch (args[0]) {
            case "settings" -> settings();
            case "seeds" -> seeds();
            case "modules" -> modules();
            default -> race(args);
        }
    }
}
