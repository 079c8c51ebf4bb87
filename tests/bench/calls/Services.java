import java.io.*;
import java.lang.invoke.*;
import java.lang.ref.*;
import java.lang.reflect.*;
import java.net.*;
import java.nio.ByteBuffer;
import java.nio.channels.*;
import java.nio.file.*;
import java.util.*;
import java.util.concurrent.*;
import java.util.concurrent.locks.*;
import java.util.function.*;
import java.util.zip.*;

/** Like Features, for what the runtime does rather than the compiler. */
public class Services extends Calls {
    static final int THREADS = 4;
    int count;

    static native int add(int a, int b);
    static native double mix(long a, double b, Object c, float d);
    native int readField();
    static native int callBack(int times);
    static native long sum(int[] array);
    static native String echo(String text);
    static int twice(int x) { return 2 * x; }

    public static class Sample implements Serializable, IntSupplier {
        String name = "sample";
        int[] numbers = {1, 2, 3};
        public int getAsInt() { return name.length() + numbers.length; }
    }

    static class Loader extends ClassLoader {
        Class<?> define(byte[] bytes) { return defineClass(null, bytes, 0, bytes.length); }
    }

    static long atDepth(int depth, Call call) throws Exception {
        return depth == 0 ? call.run() : atDepth(depth - 1, call) + 1;
    }

    static int overflow(int depth) { return overflow(depth + 1) + 1; }

    static long together(ExecutorService pool, Runnable task) throws Exception {
        for (Future<?> f : pool.invokeAll(Collections.nCopies(THREADS, Executors.callable(task)))) f.get();
        return 0;
    }

    static void addNatives(int n) {
        System.loadLibrary("services");
        Services self = new Services();
        int[] ints = RANDOM.ints(n).toArray();
        String text = "x".repeat(n);
        CALLS.put("JNI-call", () -> { int s = 0; for (int i = 0; i < n; i++) s = add(s, i); return s; });
        CALLS.put("JNI-mixed-arguments", () -> { double s = 0; for (int i = 0; i < n; i++) s = mix(i, s, self, 1); return (long) s; });
        CALLS.put("JNI-field", () -> { int s = 0; for (int i = 0; i < n; i++) s += self.readField(); return s; });
        CALLS.put("JNI-callback", () -> callBack(n));
        CALLS.put("JNI-array", () -> sum(ints));
        CALLS.put("JNI-string", () -> keep(echo(text)));
    }

    static void addThreads(int n) {
        ExecutorService pool = Executors.newFixedThreadPool(THREADS);
        Services shared = new Services();
        Lock lock = new ReentrantLock();
        BlockingQueue<Integer> queue = new ArrayBlockingQueue<>(8);
        List<Integer> numbers = RANDOM.ints(16L * n).boxed().toList();
        CALLS.put("thread-start", () -> { for (int i = 0; i < n; i += 64) { Thread t = new Thread(() -> sink++); t.start(); t.join(); } return 0; });
        CALLS.put("contended-monitor", () -> together(pool, () -> { for (int i = 0; i < 16 * n; i++) synchronized (shared) { sink += shared.count++; } }));
        CALLS.put("contended-ReentrantLock", () -> together(pool, () -> { for (int i = 0; i < 16 * n; i++) { lock.lock(); shared.count++; lock.unlock(); } }));
        CALLS.put("wait-notify", () -> {
            Callable<Object> player = () -> { synchronized (shared) { for (int i = 0; i < n; i += 16) { shared.notify(); shared.wait(100); } shared.notify(); } return null; };
            Future<?> other = pool.submit(player);
            player.call();
            return keep(other.get());
        });
        CALLS.put("BlockingQueue", () -> {
            pool.submit(() -> { for (int i = 0; i < n; i++) queue.put(i); return null; });
            long s = 0;
            for (int i = 0; i < n; i++) s += queue.take();
            return s;
        });
        CALLS.put("CompletableFuture", () -> { var f = CompletableFuture.completedFuture(0); for (int i = 0; i < n; i++) f = f.thenApplyAsync(x -> x + 1, pool); return f.get(); });
        CALLS.put("parallel-stream", () -> numbers.parallelStream().filter(x -> x % 3 == 0).count());
        CALLS.put("thread-dump", () -> atDepth(n / 8, () -> Thread.getAllStackTraces().size()));
    }

    static void addFiles(int n) throws IOException {
        Path folder = Files.createDirectory(Path.of("files")), text = folder.resolve("text"), data = folder.resolve("data");
        List<String> lines = RANDOM.longs(n).mapToObj(x -> "line " + x).toList();
        Files.write(text, lines);
        byte[] bytes = Files.readAllBytes(text);
        for (int i = 0; i < n; i += 16) Files.createFile(folder.resolve("empty" + i));
        RandomAccessFile file = new RandomAccessFile(Files.write(data, bytes).toFile(), "rw");
        ByteBuffer buffer = ByteBuffer.allocateDirect(16);
        CALLS.put("read-lines", () -> Files.readAllLines(text).size());
        CALLS.put("write-lines", () -> { file.seek(0); Writer w = new BufferedWriter(new FileWriter(file.getFD())); for (String line : lines) w.write(line); w.flush(); return 0; });
        CALLS.put("unbuffered-read", () -> { long s = 0; file.seek(0); for (int i = 0; i < n; i++) s += file.read(); return s; });
        CALLS.put("FileChannel", () -> { long s = 0; for (int i = 0; i < n; i++) s += file.getChannel().read(buffer.clear(), i); return s; });
        CALLS.put("Files.walk", () -> { try (var all = Files.walk(folder)) { return all.count(); } });
        CALLS.put("gzip", () -> { var out = new ByteArrayOutputStream(); try (var z = new GZIPOutputStream(out)) { z.write(bytes); } return new GZIPInputStream(new ByteArrayInputStream(out.toByteArray())).readAllBytes().length; });
    }

    static void addSockets(int n) throws IOException {
        ServerSocket server = new ServerSocket(0, 1, InetAddress.getLoopbackAddress());
        Socket near = new Socket(server.getInetAddress(), server.getLocalPort()), far = server.accept();
        Pipe pipe = Pipe.open();
        Selector selector = Selector.open();
        byte[] message = new byte[8 * n];
        ByteBuffer one = ByteBuffer.allocate(1);
        near.setTcpNoDelay(true);
        pipe.source().configureBlocking(false).register(selector, SelectionKey.OP_READ);
        CALLS.put("socket", () -> { near.getOutputStream().write(message); return far.getInputStream().readNBytes(message, 0, message.length); });
        CALLS.put("Selector", () -> { for (int i = 0; i < n; i += 16) { pipe.sink().write(one.clear()); selector.select(key -> {}); pipe.source().read(one.clear()); } return 0; });
    }

    static void addClasses(int n) throws Exception {
        byte[] bytes = Services.class.getResourceAsStream("Services$Sample.class").readAllBytes();
        MethodHandles.Lookup lookup = MethodHandles.lookup();
        MethodType type = MethodType.methodType(int.class, int.class);
        IntSupplier proxy = (IntSupplier) java.lang.reflect.Proxy.newProxyInstance(Services.class.getClassLoader(), new Class<?>[] {IntSupplier.class}, (p, m, a) -> (int) sink);
        Constructor<Sample> constructor = Sample.class.getConstructor();
        Object[] samples = new Object[n], elders = new Object[n];
        Arrays.setAll(samples, i -> new Sample());
        Object array = new int[n];
        ClassValue<String> names = new ClassValue<>() { protected String computeValue(Class<?> c) { return c.getName(); } };
        CALLS.put("defineClass", () -> { long s = 0; for (int i = 0; i < n; i += 16) s += ((IntSupplier) new Loader().define(bytes).getConstructor().newInstance()).getAsInt(); return s; });
        CALLS.put("hidden-class", () -> { for (int i = 0; i < n; i += 16) keep(lookup.defineHiddenClass(bytes, true)); return 0; });
        CALLS.put("Class.forName", () -> { for (int i = 0; i < n; i++) keep(Class.forName("java.util.TreeSet")); return 0; });
        CALLS.put("missing-class", () -> { for (int i = 0; i < n; i += 16) try { Class.forName("no.Such"); } catch (ClassNotFoundException e) { keep(e); } return 0; });
        CALLS.put("getMethod", () -> { for (int i = 0; i < n; i++) keep(String.class.getMethod("indexOf", int.class)); return 0; });
        CALLS.put("Class-queries", () -> { long s = 0; for (Object o : samples) { Class<?> c = o.getClass(); s += c.getModifiers() + (c.isArray() || c.isInterface() || c.isPrimitive() ? 1 : 0) + (Number.class.isAssignableFrom(c.getSuperclass()) ? 1 : 0); } return s; });
        CALLS.put("newInstance", () -> { for (int i = 0; i < n; i++) keep(constructor.newInstance()); return 0; });
        CALLS.put("reflect.Array", () -> { long s = 0; for (int i = 0; i < Array.getLength(array); i++) s += Array.getInt(array, i) + keep(Array.newInstance(String.class, i & 3)); return s; });
        CALLS.put("Proxy", () -> { long s = 0; for (int i = 0; i < n; i++) s += proxy.getAsInt(); return s; });
        CALLS.put("ClassValue", () -> { for (Object o : samples) keep(names.get(o.getClass())); return 0; });
        CALLS.put("findStatic", () -> { for (int i = 0; i < n; i += 16) keep(MethodHandles.insertArguments(lookup.findStatic(Services.class, "twice", type), 0, i)); return 0; });
        CALLS.put("serialization", () -> { var out = new ByteArrayOutputStream(); try (var o = new ObjectOutputStream(out)) { o.writeObject(samples); } return keep(new ObjectInputStream(new ByteArrayInputStream(out.toByteArray())).readObject()); });
        System.gc();
        CALLS.put("arraycopy-into-old", () -> { Object[] young = new Object[n]; Arrays.fill(young, new Object()); System.arraycopy(young, 0, elders, 0, n); return 0; });
        CALLS.put("arraycopy-among-old", () -> { System.arraycopy(samples, 0, elders, 0, n); return 0; });
    }

    static void addStacks(int n) {
        StackWalker walker = StackWalker.getInstance(StackWalker.Option.RETAIN_CLASS_REFERENCE);
        Object[] nulls = new Object[n];
        CALLS.put("deep-trace", () -> atDepth(n / 8, () -> new Throwable().getStackTrace().length));
        CALLS.put("deep-throw", () -> { try { return atDepth(n / 8, () -> { throw new IOException(); }); } catch (IOException e) { return 0; } });
        CALLS.put("printStackTrace", () -> atDepth(n / 8, () -> { new Throwable().printStackTrace(new PrintWriter(Writer.nullWriter())); return 0; }));
        CALLS.put("StackWalker", () -> atDepth(n / 8, () -> walker.walk(frames -> frames.filter(f -> f.getMethodName().equals("main")).count())));
        CALLS.put("getCallerClass", () -> atDepth(n / 8, () -> keep(walker.getCallerClass())));
        CALLS.put("NumberFormatException", () -> { for (int i = 0; i < n; i += 16) try { Integer.parseInt("x"); } catch (NumberFormatException e) { keep(e); } return 0; });
        CALLS.put("ignored-null", () -> { long s = 0; for (Object o : nulls) try { s += o.hashCode(); } catch (NullPointerException e) { s++; } return s; });
        CALLS.put("reported-null", () -> { long s = 0; for (Object o : nulls) try { s += o.hashCode(); } catch (NullPointerException e) { keep(e); } return s; });
        CALLS.put("StackOverflowError", () -> { try { return overflow(0); } catch (StackOverflowError e) { return 0; } });
    }

    static void addMemory(int n) {
        String[] words = RANDOM.ints(n).mapToObj(x -> "word" + x).toArray(String[]::new);
        Cleaner cleaner = Cleaner.create();
        CALLS.put("intern", () -> { for (String w : words) keep(new String(w).intern()); return 0; });
        CALLS.put("identityHashCode", () -> { long s = 0; for (int i = 0; i < n; i++) s += new Object().hashCode(); return s; });
        CALLS.put("WeakHashMap", () -> { Map<Object, Object> m = new WeakHashMap<>(); for (String w : words) m.put(w, m); return m.size(); });
        CALLS.put("Cleaner", () -> { for (int i = 0; i < n; i++) cleaner.register(new Object(), () -> {}).clean(); return 0; });
        CALLS.put("allocateDirect", () -> { for (int i = 0; i < n; i += 16) keep(ByteBuffer.allocateDirect(64)); return 0; });
        CALLS.put("large-array", () -> keep(new byte[1024 * n]));
        CALLS.put("clocks", () -> { long s = 0; for (int i = 0; i < n; i++) s += System.nanoTime() + System.currentTimeMillis(); return s; });
    }

    public static void main(String[] args) throws Exception {
        int size = Integer.parseInt(args[0]);
        addNatives(size);
        addThreads(size);
        addFiles(size);
        addSockets(size);
        addClasses(size);
        addStacks(size);
        addMemory(size);
        timeAll(args[1]);
        System.exit(0);
    }
}
