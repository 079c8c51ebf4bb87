import static org.objectweb.asm.Opcodes.*;

import java.lang.invoke.*;
import java.lang.ref.*;
import java.lang.reflect.*;
import java.util.*;
import java.util.concurrent.*;
import java.util.function.*;
import org.objectweb.asm.*;

/** Runs one case once, from cold, with its work times a scale, and prints the milliseconds. */
public class Growth {
    interface Work { void run() throws Throwable; }
    /** What it does before it returns the work is not timed. */
    interface Case { Work prepare(int scale) throws Throwable; }

    static final Map<String, Case> CASES = new LinkedHashMap<>();
    static final String OBJECT = "java/lang/Object";
    static volatile Object sink;

    static class Loader extends ClassLoader {
        final Map<String, byte[]> files;
        Loader(Map<String, byte[]> files) { this.files = files; }
        protected Class<?> findClass(String name) { return defineClass(name, files.get(name), 0, files.get(name).length); }
        Object run(String name) throws Exception { return loadClass(name).getMethod("run", int.class).invoke(null, 1); }
    }

    static byte[] write(String name, int access, String parent, String[] interfaces, Consumer<ClassWriter> members) {
        ClassWriter w = new ClassWriter(ClassWriter.COMPUTE_FRAMES);
        w.visit(V17, ACC_PUBLIC | access, name, null, parent, interfaces);
        members.accept(w);
        return w.toByteArray();
    }

    /** An (I)I method, whose body leaves the result on the stack. */
    static void method(ClassWriter w, int access, String name, Consumer<MethodVisitor> body) {
        MethodVisitor m = w.visitMethod(ACC_PUBLIC | access, name, "(I)I", null, null);
        body.accept(m);
        m.visitInsn(IRETURN);
        m.visitMaxs(0, 0);
    }

    static byte[] runner(String name, Consumer<ClassWriter> members, Consumer<MethodVisitor> body) {
        return write(name, 0, OBJECT, null, w -> { members.accept(w); method(w, ACC_STATIC, "run", body); });
    }

    static Work running(byte[] main) { return () -> new Loader(Map.of("Main", main)).run("Main"); }

    static void times(int count, IntConsumer step) { for (int i = 0; i < count; i++) step.accept(i); }

    static void churn(int mebibytes) { times(mebibytes * 4096, i -> sink = new byte[240]); }

    static void addClasses() {
        CASES.put("many methods", s -> running(runner("Main",
                w -> times(1500 * s, i -> method(w, ACC_STATIC, "m" + i, m -> m.visitVarInsn(ILOAD, 0))),
                m -> { m.visitInsn(ICONST_0); times(1500 * s, i -> m.visitMethodInsn(INVOKESTATIC, "Main", "m" + i, "(I)I", false)); })));
        CASES.put("many fields", s -> running(runner("Main",
                w -> times(1500 * s, i -> w.visitField(ACC_STATIC, "f" + i, "I", null, null)),
                m -> { m.visitInsn(ICONST_0); times(1500 * s, i -> { m.visitFieldInsn(GETSTATIC, "Main", "f" + i, "I"); m.visitInsn(IADD); }); })));
        CASES.put("many overrides", s -> {
            Consumer<ClassWriter> methods = w -> times(1000 * s, i -> method(w, 0, "m" + i, m -> m.visitInsn(ICONST_0)));
            var files = Map.of("I", write("I", ACC_INTERFACE | ACC_ABSTRACT, OBJECT, null, methods),
                    "A", write("A", 0, OBJECT, new String[] {"I"}, methods), "B", write("B", 0, "A", null, methods));
            return () -> sink = Class.forName("B", true, new Loader(files)).getMethods();
        });
        CASES.put("many subclasses", s -> {
            Map<String, byte[]> files = new HashMap<>();
            times(3000 * s, i -> files.put("C" + i, write("C" + i, 0, i == 0 ? OBJECT : "C0", null, w -> method(w, 0, "m", m -> m.visitInsn(ICONST_0)))));
            return () -> { Loader loader = new Loader(files); for (String name : files.keySet()) Class.forName(name, true, loader); };
        });
        CASES.put("many loaders", s -> {
            var files = Map.of("Main", runner("Main", w -> {}, m -> m.visitInsn(ICONST_0)));
            return () -> { List<Loader> all = new ArrayList<>(); for (int i = 0; i < 2000 * s; i++) { all.add(new Loader(files)); all.get(i).run("Main"); } churn(200 * s); sink = all; };
        });
        CASES.put("many hot classes", s -> {
            var files = Map.of("Main", runner("Main", w -> {}, m -> {
                Label loop = new Label();
                m.visitLabel(loop);
                m.visitIincInsn(0, 1);
                m.visitVarInsn(ILOAD, 0);
                m.visitLdcInsn(100_000);
                m.visitJumpInsn(IF_ICMPLT, loop);
                m.visitInsn(ICONST_0);
            }));
            return () -> { List<Loader> all = new ArrayList<>(); for (int i = 0; i < 500 * s; i++) { all.add(new Loader(files)); all.get(i).run("Main"); churn(1); } sink = all; };
        });
        CASES.put("many proxies", s -> () -> times(150 * s, i -> java.lang.reflect.Proxy.newProxyInstance(new Loader(Map.of()), new Class<?>[] {List.class}, (p, m, a) -> "").toString()));
        CASES.put("a long hot method", s -> {
            byte[] main = runner("Main", w -> {}, m -> {
                times(60 * s, i -> {
                    Label past = new Label();
                    m.visitVarInsn(ILOAD, 0);
                    m.visitIntInsn(SIPUSH, 1 << i % 9);
                    m.visitInsn(IAND);
                    m.visitJumpInsn(IFEQ, past);
                    m.visitIincInsn(0, i % 100);
                    m.visitLabel(past);
                });
                m.visitVarInsn(ILOAD, 0);
            });
            Method run = new Loader(Map.of("Main", main)).loadClass("Main").getMethod("run", int.class);
            return () -> { for (int i = 0; i < 300_000; i++) sink = run.invoke(null, i); };
        });
        CASES.put("many call sites", s -> () -> {
            MethodHandle zero = MethodHandles.constant(int.class, 0);
            for (int i = 0; i < 2000 * s; i++) {
                MutableCallSite site = new MutableCallSite(zero);
                MethodHandle invoker = site.dynamicInvoker();
                for (int j = 0; j < 200; j++) sink = (int) invoker.invokeExact();
                site.setTarget(MethodHandles.constant(int.class, i));
            }
        });
    }

    static void holding(int depth, Runnable then) {
        synchronized (sink = new Object()) { if (depth > 0) holding(depth - 1, then); else then.run(); }
    }

    static void deep(int depth, Runnable then) { if (depth > 0) deep(depth - 1, then); else then.run(); }

    static void inThreads(int count, long stack, Work each, Work meanwhile) throws Throwable {
        List<Thread> threads = new ArrayList<>();
        times(count, i -> threads.add(new Thread(null, () -> { try { each.run(); } catch (Throwable t) { throw new AssertionError(t); } }, "", stack)));
        threads.forEach(Thread::start);
        meanwhile.run();
        for (Thread thread : threads) thread.join();
    }

    static void addThreads() {
        CASES.put("many waiters", s -> () -> {
            CountDownLatch waiting = new CountDownLatch(400 * s);
            inThreads(400 * s, 0, () -> { synchronized (waiting) { waiting.countDown(); waiting.wait(); } },
                    () -> { waiting.await(); synchronized (waiting) { waiting.notifyAll(); } });
        });
        CASES.put("many idle threads", s -> () -> {
            CountDownLatch end = new CountDownLatch(1);
            inThreads(200 * s, 0, end::await, () -> { churn(200 * s); end.countDown(); });
        });
        CASES.put("many held locks", s -> () -> inThreads(1, 1 << 28, () -> times(20, i -> holding(5000 * s, () -> {})), () -> {}));
        CASES.put("a deep stack", s -> () -> inThreads(1, 1 << 28, () -> deep(20_000 * s, () -> churn(200 * s)), () -> {}));
        CASES.put("many thread locals", s -> () -> { List<ThreadLocal<Object>> all = new ArrayList<>(); times(50_000 * s, i -> { all.add(new ThreadLocal<>()); all.get(i).set(all); }); churn(200 * s); sink = all; });
    }

    record Link(Link next, long value) {}

    static class Finalized {
        @SuppressWarnings("deprecation")
        protected void finalize() { sink = null; }
    }

    static void addMemory() {
        CASES.put("many interned strings", s -> () -> { List<String> all = new ArrayList<>(); times(100_000 * s, i -> all.add(("s" + i).intern())); churn(200 * s); sink = all; });
        CASES.put("many weak references", s -> () -> { Map<Object, Object> map = new WeakHashMap<>(); List<Object> keys = new ArrayList<>(); times(200_000 * s, i -> { Object key = new Object(); map.put(key, ""); if (i % 2 == 0) keys.add(key); }); churn(200 * s); sink = List.of(map, keys); });
        CASES.put("many soft references", s -> () -> { List<Object> all = new ArrayList<>(); times(200_000 * s, i -> all.add(new SoftReference<>(new int[8]))); churn(200 * s); sink = all; });
        CASES.put("many finalizers", s -> () -> { times(100_000 * s, i -> sink = new Finalized()); System.gc(); System.runFinalization(); });
        CASES.put("a long list", s -> () -> { Link head = null; for (int i = 0; i < 1_000_000 * s; i++) head = new Link(head, i); System.gc(); sink = head; });
        CASES.put("a large table", s -> () -> { Map<Integer, String> map = new HashMap<>(); times(300_000 * s, i -> map.put(i * 31, "v" + i)); times(300_000 * s, i -> map.put(i * 31, "w" + i)); });
        CASES.put("a growing builder", s -> () -> { StringBuilder text = new StringBuilder(); times(1_000_000 * s, text::append); sink = text.toString(); });
        CASES.put("many identity hashes", s -> () -> { Map<Object, Object> map = new IdentityHashMap<>(); times(300_000 * s, i -> map.put(new Object(), map)); });
    }

    public static void main(String[] args) throws Throwable {
        addClasses();
        addThreads();
        addMemory();
        if (args.length == 0) {
            CASES.keySet().forEach(System.out::println);
            return;
        }
        Work work = CASES.get(args[0]).prepare(Integer.parseInt(args[1]));
        long start = System.nanoTime();
        work.run();
        System.out.println((System.nanoTime() - start) / 1e6);
    }
}
