import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.logging.Level;
import java.util.logging.Logger;
import java.util.stream.Stream;
import org.apache.catalina.connector.Connector;
import org.apache.catalina.core.StandardContext;
import org.apache.catalina.session.ManagerBase;
import org.apache.catalina.startup.Tomcat;

/**
 * Soak SECONDS SAMPLES: Tomcat on a loopback port of its own choosing, under a steady load. One
 * application keeps sessions; another is reloaded between samples, so its classes come and go.
 * It prints a line of JSON for each sample, and then the totals.
 */
public class Soak {
    static final String LOOPBACK = "127.0.0.1";
    static final int KEEPING_CLIENTS = 4, CLOSING_CLIENTS = 2, SERVER_THREADS = 8;
    static final long EXPIRY_WAIT_NANOS = 60_000_000_000L;

    /** The application gets a copy of the servlet's class, and so a class of its own. */
    @SuppressWarnings("deprecation") // addServletMappingDecoded is in every Tomcat 10.1
    static StandardContext deploy(Tomcat tomcat, String name) throws Exception {
        Path classes = Files.createDirectories(Path.of(name, "WEB-INF", "classes"));
        Files.copy(Soak.class.getResourceAsStream("Basket.class"), classes.resolve("Basket.class"));
        var context = (StandardContext) tomcat.addContext("/" + name, Path.of(name).toAbsolutePath().toString());
        // These searches for leaks need --add-opens.
        context.setClearReferencesObjectStreamClassCaches(false);
        context.setClearReferencesRmiTargets(false);
        context.setClearReferencesThreadLocals(false);
        context.setRenewThreadsWhenStoppingContext(false);
        context.addLifecycleListener(event -> {
            if (!event.getType().equals("configure_start") || context.findChild("basket") != null) return;
            Tomcat.addServlet(context, "basket", "Basket");
            context.addServletMappingDecoded("/*", "basket");
        });
        return context;
    }

    static Tomcat server() {
        Tomcat tomcat = new Tomcat();
        Connector connector = new Connector();
        tomcat.setBaseDir("base");
        connector.setPort(0);
        connector.setThrowOnFailure(true);
        if (!connector.setProperty("address", LOOPBACK)) throw new IllegalStateException("cannot set the address");
        connector.setProperty("minSpareThreads", "" + SERVER_THREADS);
        connector.setProperty("maxThreads", "" + SERVER_THREADS);
        tomcat.setConnector(connector);
        tomcat.getEngine().setBackgroundProcessorDelay(-1); // Tomcat warns if that thread is in an application that reloads
        return tomcat;
    }

    static long status(String name) throws Exception {
        for (String line : Files.readAllLines(Path.of("/proc/self/status")))
            if (line.startsWith(name + ":")) return Long.parseLong(line.replaceAll("\\D", ""));
        throw new IllegalStateException(name);
    }

    static void sample() throws Exception {
        try (Stream<Path> files = Files.list(Path.of("/proc/self/fd"))) {
            System.out.printf("{\"resident\": %d, \"threads\": %d, \"files\": %d, \"classes\": %d}%n",
                    status("VmRSS") << 10, status("Threads"), files.count(),
                    ManagementFactory.getClassLoadingMXBean().getLoadedClassCount());
        }
    }

    public static void main(String[] args) throws Exception {
        int samples = Integer.parseInt(args[1]);
        long interval = Long.parseLong(args[0]) * 1000 / samples;
        Thread.setDefaultUncaughtExceptionHandler((thread, failure) -> {
            failure.printStackTrace();
            Runtime.getRuntime().halt(1);
        });
        Logger.getLogger("").setLevel(Level.WARNING);
        Tomcat tomcat = server();
        StandardContext shop = deploy(tomcat, "shop"), passing = deploy(tomcat, "passing");
        shop.setBackgroundProcessorDelay(1);
        tomcat.start();
        int port = tomcat.getConnector().getLocalPort();
        var sessions = (ManagerBase) shop.getManager();
        sessions.setProcessExpiresFrequency(1);

        List<Shopper> shoppers = new ArrayList<>();
        for (int i = 0; i < KEEPING_CLIENTS + CLOSING_CLIENTS; i++)
            shoppers.add(new Shopper(port, "/shop/", i, i < KEEPING_CLIENTS));
        shoppers.forEach(Thread::start);
        for (int i = 0; i < samples; i++) {
            Shopper visitor = new Shopper(port, "/passing/", i, true);
            visitor.start();
            Thread.sleep(interval);
            sample();
            visitor.finish();
            passing.reload();
        }
        long sent = 0, visits = 0;
        for (Shopper shopper : shoppers) {
            shopper.finish();
            sent += shopper.requests;
            visits += shopper.visits;
        }
        long deadline = System.nanoTime() + EXPIRY_WAIT_NANOS;
        while (sessions.getExpiredSessions() < visits && System.nanoTime() < deadline) Thread.sleep(100);
        System.out.printf("{\"sent\": %d, \"served\": %s, \"visits\": %d, \"expired\": %d}%n", sent,
                shop.getServletContext().getAttribute("served"), visits, sessions.getExpiredSessions());
        tomcat.stop();
        tomcat.destroy();
    }
}
