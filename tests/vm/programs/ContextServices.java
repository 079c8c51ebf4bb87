// ServiceLoader and JDBC find providers through the context class loader, which new threads inherit.
// test: linking
import static kit.Kit.*;
import java.net.*;
import java.nio.file.*;
import java.util.*;

public class ContextServices {
    public interface Codec { String name(); }
    public static class Fast implements Codec { static { show("init Fast"); } public String name() { return "fast"; } }
    public static class Small implements Codec { static { show("init Small"); } public String name() { return "small"; } }

    static List<String> codecs() {
        List<String> names = new ArrayList<>();
        for (Codec codec : ServiceLoader.load(Codec.class)) names.add(codec.name());
        return names;
    }

    static ClassLoader plugin(String folder, String providers) throws Exception {
        Path services = Files.createDirectories(Path.of(folder, "META-INF", "services"));
        Files.writeString(services.resolve(Codec.class.getName()), providers);
        return new URLClassLoader(folder, new URL[] {Path.of(folder).toUri().toURL()}, Codec.class.getClassLoader());
    }

    public static void main(String[] args) throws Exception {
        Thread self = Thread.currentThread();
        show("application loader", codecs(), java.sql.DriverManager.drivers().count());
        explain("no driver", () -> java.sql.DriverManager.getDriver("jdbc:none:"));
        self.setContextClassLoader(plugin("good", "ContextServices$Small\n# comment\nContextServices$Fast\n"));
        show("types only", ServiceLoader.load(Codec.class).stream().map(p -> p.type().getSimpleName()).toList());
        show("context loader", codecs());
        start("heir", () -> show("inherited", Thread.currentThread().getContextClassLoader().getName(), codecs())).join();
        self.setContextClassLoader(plugin("missing", "no.Such\n"));
        explain("missing provider", () -> codecs());
        self.setContextClassLoader(plugin("wrong", "java.lang.Object\nContextServices\n"));
        explain("wrong type", () -> codecs());
        show("module providers", java.nio.file.spi.FileSystemProvider.installedProviders().stream().map(p -> p.getScheme()).sorted().toList());
    }
}
