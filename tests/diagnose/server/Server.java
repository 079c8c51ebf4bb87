import java.io.BufferedReader;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import java.util.logging.Level;
import java.util.logging.Logger;
import org.apache.catalina.connector.Connector;
import org.apache.catalina.core.StandardContext;
import org.apache.catalina.startup.Tomcat;

/**
 * Tomcat on a loopback port, which it prints. Two web applications each load their own Shop from
 * the folder in the first argument. Each line of the input is an order, answered by "done".
 */
public class Server {
    static final String HOSTILE = "odd\u001b[31m;\n\"\ud83d\ude00";
    static final ByteBuffer DIRECT = ByteBuffer.allocateDirect(3 << 20);
    static volatile boolean spins;
    static volatile long sum;

    @SuppressWarnings("deprecation") // addServletMappingDecoded is in every Tomcat 10.1
    static void deploy(Tomcat tomcat, String name, Path compiled) throws Exception {
        Path classes = Files.createDirectories(Path.of(name, "WEB-INF", "classes"));
        try (var files = Files.newDirectoryStream(compiled, "Shop*")) {
            for (Path file : files) Files.copy(file, classes.resolve(file.getFileName()));
        }
        var context = (StandardContext) tomcat.addContext("/" + name, Path.of(name).toAbsolutePath().toString());
        // These searches for leaks need --add-opens.
        context.setClearReferencesObjectStreamClassCaches(false);
        context.setClearReferencesRmiTargets(false);
        context.setClearReferencesThreadLocals(false);
        Tomcat.addServlet(context, "shop", "Shop").setLoadOnStartup(1);
        context.addServletMappingDecoded("/*", "shop");
    }

    static Thread start(String name, Runnable body) {
        Thread thread = new Thread(body, name);
        thread.setDaemon(true);
        thread.start();
        return thread;
    }

    /** One thread holds a monitor and wants a ReentrantLock; the other does the reverse. */
    static void deadlock() throws InterruptedException {
        Object monitor = new StringBuilder();
        Lock lock = new ReentrantLock();
        CountDownLatch locked = new CountDownLatch(1), entered = new CountDownLatch(1);
        Thread right = start("right", () -> {
            lock.lock();
            locked.countDown();
            while (entered.getCount() > 0) Thread.yield();
            synchronized (monitor) {
                sum++;
            }
        });
        locked.await();
        Thread left = start("left", () -> {
            synchronized (monitor) {
                entered.countDown();
                lock.lock();
            }
        });
        while (left.getState() != Thread.State.WAITING || right.getState() != Thread.State.BLOCKED) Thread.sleep(1);
    }

    static void crunch() {
        for (int i = 0; i < 10_000; i++) sum += i;
    }

    static void tick(int number) {}

    static void spin() {
        while (spins) crunch();
    }

    public static class Guest implements Runnable {
        @Override
        public void run() {
            crunch();
        }
    }

    /** Defines, runs and drops classes for as long as it spins. */
    static void churn() {
        try (InputStream in = Server.class.getResourceAsStream("Server$Guest.class")) {
            byte[] bytes = in.readAllBytes();
            for (int i = 0; spins; i++) {
                Class<?> guest = java.lang.invoke.MethodHandles.lookup().defineHiddenClass(bytes, true).lookupClass();
                ((Runnable) guest.getConstructor().newInstance()).run();
                if (i % 50 == 49) System.gc();
            }
        } catch (Exception e) {
            throw new IllegalStateException(e);
        }
    }

    public static void main(String[] args) throws Exception {
        Logger.getLogger("").setLevel(Level.OFF);
        Tomcat tomcat = new Tomcat();
        tomcat.setBaseDir("base");
        Connector connector = new Connector();
        connector.setPort(0);
        connector.setThrowOnFailure(true);
        if (!connector.setProperty("address", "127.0.0.1")) throw new IllegalStateException("cannot set the address");
        connector.setProperty("minSpareThreads", "2");
        tomcat.setConnector(connector);
        deploy(tomcat, "north", Path.of(args[0]));
        deploy(tomcat, "south", Path.of(args[0]));
        tomcat.start();
        deadlock();
        start(HOSTILE, java.util.concurrent.locks.LockSupport::park);
        System.out.println(connector.getLocalPort());

        BufferedReader orders = new BufferedReader(new InputStreamReader(System.in));
        Thread worker = null;
        for (String order; (order = orders.readLine()) != null; System.out.println("done")) {
            if (order.equals("burst")) {
                for (int i = 0; i < 100_000; i++) tick(i);
                continue;
            }
            spins = !order.equals("rest");
            if (spins) worker = start(order, order.equals("churn") ? Server::churn : Server::spin);
            else worker.join();
        }
        System.exit(0);
    }
}
