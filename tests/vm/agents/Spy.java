import java.lang.instrument.ClassDefinition;
import java.lang.instrument.ClassFileTransformer;
import java.lang.instrument.Instrumentation;
import java.nio.charset.StandardCharsets;
import java.security.ProtectionDomain;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.jar.JarFile;

/** An agent. Its options are a command, and that command's words, with commas between. */
public class Spy {
    /** Replaces a text in class files by another of the same length. */
    record Editor(String from, String to) implements ClassFileTransformer {
        static final Set<String> WATCHED = Set.of("Subject", "Subject$Late",
            "java/util/regex/PatternSyntaxException", "com/sun/tools/javac/main/Main$Result");

        @Override
        public byte[] transform(Module module, ClassLoader loader, String name, Class<?> old,
                                ProtectionDomain domain, byte[] bytes) {
            if (!WATCHED.contains(name) && !name.startsWith("Subject$$"))
                return null;
            System.out.println(to + " sees " + name + " in " + module.getName() + " of "
                + (loader == null ? null : loader.getName()) + ", " + (domain != null) + ", " + old);
            if (to.equals("throw"))
                throw new IllegalStateException();
            if (to.equals("garbage"))
                return new byte[] {1, 2, 3};
            String text = new String(bytes, StandardCharsets.ISO_8859_1);
            return text.replace(from, to).getBytes(StandardCharsets.ISO_8859_1);
        }
    }

    public static void agentmain(String options, Instrumentation tools) throws Exception {
        System.out.println("agentmain [" + options + "]");
        tools.addTransformer(new Editor("plain", "added"));
    }

    public static void premain(String options, Instrumentation tools) throws Exception {
        System.out.println("premain " + options);
        String[] words = String.valueOf(options).split(",");
        switch (words[0]) {
            case "edit" -> tools.addTransformer(new Editor(words[1], words[2]));
            case "remove" -> {
                Editor editor = new Editor("plain", "never");
                tools.addTransformer(editor);
                System.out.println(tools.removeTransformer(editor));
            }
            case "boot" -> tools.appendToBootstrapClassLoaderSearch(new JarFile(words[1]));
            case "query" -> query(tools);
            case "redefine" -> redefine(tools);
            case "fail" -> throw new IllegalStateException("no luck");
            default -> { }
        }
    }

    static void query(Instrumentation tools) {
        List<Class> all = Arrays.asList(tools.getAllLoadedClasses());
        List<Class> boot = Arrays.asList(tools.getInitiatedClasses(null));
        List<Class> own = Arrays.asList(tools.getInitiatedClasses(Spy.class.getClassLoader()));
        for (Class<?> cls : List.of(Spy.class, String.class, int.class))
            System.out.println(all.contains(cls) + " " + boot.contains(cls) + " " + own.contains(cls));
        System.out.println(all.contains(String[].class) + " " + boot.contains(String[].class));
        System.out.println(tools.getObjectSize(new long[100]));
    }

    static void redefine(Instrumentation tools) {
        System.out.println(tools.isRedefineClassesSupported() + " "
            + tools.isRetransformClassesSupported() + " " + tools.isModifiableClass(Spy.class));
        attempt(() -> { tools.retransformClasses(Spy.class); return null; });
        attempt(() -> { tools.addTransformer(new Editor("a", "b"), true); return null; });
        attempt(() -> { tools.redefineClasses(new ClassDefinition(Spy.class, new byte[0])); return null; });
        attempt(() -> { tools.setNativeMethodPrefix(new Editor("a", "b"), "p"); return null; });
    }

    static void attempt(Callable<?> action) {
        try {
            action.call();
        } catch (Exception e) {
            System.out.println(e);
        }
    }
}
