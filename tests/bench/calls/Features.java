import java.lang.invoke.*;
import java.lang.reflect.*;
import java.math.BigDecimal;
import java.nio.*;
import java.util.*;
import java.util.concurrent.*;
import java.util.concurrent.atomic.*;
import java.util.concurrent.locks.*;
import java.util.regex.*;
import java.util.stream.*;

/** Prints the nanoseconds that each feature which matches takes for a number of items. */
public class Features extends Calls {
    interface Shape { int area(); }
    abstract static class Base implements Shape { int side = 3; abstract int edges(); }
    static class A extends Base { public int area() { return side; } int edges() { return 1; } }
    static class B extends Base { public int area() { return side * 2; } int edges() { return 2; } }
    static class C extends Base { public int area() { return side * 3; } int edges() { return 3; } }
    static class D extends Base { public int area() { return side * 4; } int edges() { return 4; } }
    static class E extends Base { public int area() { return side * 5; } int edges() { return 5; } }
    record Point(int x, int y) {}
    enum Colour { RED, GREEN, BLUE }

    static class Failure extends RuntimeException {
        Failure(boolean hasTrace) { super(null, null, false, hasTrace); }
    }

    static final MethodHandle TWICE;
    static final VarHandle COUNT;
    volatile int count;
    static int plain;

    static {
        try {
            TWICE = MethodHandles.lookup().findStatic(Features.class, "twice", MethodType.methodType(int.class, int.class));
            COUNT = MethodHandles.lookup().findVarHandle(Features.class, "count", int.class);
        } catch (ReflectiveOperationException e) {
            throw new AssertionError(e);
        }
    }

    public static int twice(int x) { return 2 * x; }
    static int fibonacci(int n) { return n < 2 ? n : fibonacci(n - 1) + fibonacci(n - 2); }
    static int fail(int depth, boolean hasTrace) { if (depth == 0) throw new Failure(hasTrace); return fail(depth - 1, hasTrace) + 1; }
    synchronized void bump() { plain++; }

    static int viaHandle(MethodHandle handle, int x) {
        try {
            return (int) handle.invokeExact(x);
        } catch (Throwable e) {
            throw new AssertionError(e);
        }
    }

    static void addCalls(int n) throws Exception {
        Base[] all = new Base[n], two = new Base[n];
        for (int i = 0; i < n; i++) {
            all[i] = new Base[] {new A(), new B(), new C(), new D(), new E()}[i % 5];
            two[i] = i % 2 == 0 ? new A() : new B();
        }
        Shape[] shapes = all;
        Object[] objects = Arrays.copyOf(all, n, Object[].class);
        MethodHandle[] unknown = {TWICE};
        Method twice = Features.class.getMethod("twice", int.class);
        Field side = Base.class.getDeclaredField("side");
        CALLS.put("recursion", () -> fibonacci(n < 100 ? 6 : 17));
        CALLS.put("bimorphic-call", () -> { long s = 0; for (Base b : two) s += b.edges(); return s; });
        CALLS.put("virtual-call", () -> { long s = 0; for (Base b : all) s += b.edges(); return s; });
        CALLS.put("interface-call", () -> { long s = 0; for (Shape b : shapes) s += b.area(); return s; });
        CALLS.put("instanceof", () -> { long s = 0; for (Object o : objects) s += o instanceof C ? 1 : o instanceof Runnable ? 2 : o instanceof Shape ? 3 : 4; return s; });
        CALLS.put("array-store", () -> { for (int i = 1; i < n; i++) shapes[i - 1] = (Shape) objects[i - 1]; return 0; });
        CALLS.put("constant-handle", () -> { long s = 0; for (int i = 0; i < n; i++) s ^= viaHandle(TWICE, i); return s; });
        CALLS.put("unknown-handle", () -> { long s = 0; for (int i = 0; i < n; i++) s ^= viaHandle(unknown[0], i); return s; });
        CALLS.put("Method.invoke", () -> { long s = 0; for (int i = 0; i < n; i++) s += (Integer) twice.invoke(null, i); return s; });
        CALLS.put("Field.get", () -> { long s = 0; for (Base b : all) s += side.getInt(b); return s; });
        CALLS.put("native-call", () -> { double s = 0; for (int i = 0; i < n; i++) s += StrictMath.atan(i + 1); return (long) s; });
        CALLS.put("throw", () -> { long s = 0; for (int i = 0; i < n; i++) try { fail(4, false); } catch (Failure e) { s++; } return s; });
        CALLS.put("throw-with-trace", () -> { long s = 0; for (int i = 0; i < n; i++) try { fail(4, true); } catch (Failure e) { s++; } return s; });
        CALLS.put("getStackTrace", () -> { long s = 0; for (int i = 0; i < n; i += 16) s += new Throwable().getStackTrace().length; return s; });
    }

    static void addCollections(int n) {
        List<Integer> numbers = RANDOM.ints(n, 0, 1 << 20).boxed().collect(Collectors.toList());
        List<String> words = numbers.stream().map(x -> "word" + x).collect(Collectors.toList());
        Map<String, Integer> index = new HashMap<>();
        Object[] keys = Stream.generate(Object::new).limit(n).toArray();
        for (String word : words) index.put(word, word.length());
        CALLS.put("iterator", () -> { long s = 0; for (int x : numbers) s += x; return s; });
        CALLS.put("ArrayList.add", () -> { List<Integer> l = new ArrayList<>(); for (int i = 0; i < n; i++) l.add(i); return keep(l); });
        CALLS.put("HashMap.get", () -> { long s = 0; for (String w : words) s += index.get(w); return s; });
        CALLS.put("HashMap.put", () -> { Map<Point, Object> m = new HashMap<>(); for (int x : numbers) m.put(new Point(x, x >> 3), m); return m.size(); });
        CALLS.put("identity-keys", () -> new HashSet<>(Arrays.asList(keys)).size());
        CALLS.put("TreeMap.put", () -> { Map<String, Object> m = new TreeMap<>(); for (String w : words) m.put(w, w); return m.size(); });
        CALLS.put("ConcurrentHashMap", () -> { Map<Integer, Integer> m = new ConcurrentHashMap<>(); for (Integer x : numbers) m.merge(x & 255, 1, Integer::sum); return m.size(); });
        CALLS.put("sort-objects", () -> { List<String> l = new ArrayList<>(words); Collections.sort(l); return keep(l); });
        CALLS.put("PriorityQueue", () -> { Queue<Integer> q = new PriorityQueue<>(numbers); long s = 0; while (!q.isEmpty()) s += q.poll(); return s; });
        CALLS.put("stream-sum", () -> numbers.stream().filter(x -> x % 3 != 0).mapToLong(x -> x * 2L).sum());
        CALLS.put("stream-group", () -> words.stream().collect(Collectors.groupingBy(String::length, Collectors.counting())).size());
        CALLS.put("Optional", () -> { long s = 0; for (String w : words) s += Optional.of(w).map(String::length).filter(x -> x > 9).orElse(0); return s; });
        CALLS.put("clone", () -> { long s = 0; for (int i = 0; i < n; i++) s += keep(Colour.values()); return s; });
    }

    static void addText(int n) {
        String text = RANDOM.ints(n, 0, 9999).mapToObj(x -> "k" + x + "=v" + x).collect(Collectors.joining(" "));
        String[] parts = text.split(" ");
        Pattern pair = Pattern.compile("(\\w+)=v(\\d*7)\\b");
        CALLS.put("charAt", () -> { long s = 0; for (int i = 0; i < text.length(); i++) s += text.charAt(i) == '=' ? i : 1; return s; });
        CALLS.put("concatenation", () -> { for (int i = 0; i < n; i++) keep(parts[i] + ":" + i); return 0; });
        CALLS.put("StringBuilder", () -> { StringBuilder b = new StringBuilder(); for (int i = 0; i < n; i++) b.append(parts[i]).append(',').append(i); return keep(b.toString()); });
        CALLS.put("short-StringBuilder", () -> { for (int i = 0; i < n; i++) keep(new StringBuilder().append("at ").append(parts[i]).append(i).toString()); return 0; });
        CALLS.put("split", () -> text.split(" ").length);
        CALLS.put("string-switch", () -> { long s = 0; for (String p : parts) s += switch (p.substring(0, 2)) { case "k1" -> 1; case "k2" -> 2; case "k7" -> 3; default -> 0; }; return s; });
        CALLS.put("regex", () -> pair.matcher(text).results().count());
        CALLS.put("format", () -> { for (int i = 0; i < n; i += 8) keep(String.format("%5d %s", i, parts[i])); return 0; });
        CALLS.put("parse-and-print", () -> { long s = 0; for (int i = 0; i < n; i++) s += Double.parseDouble(Double.toString(i * 0.37)); return s; });
    }

    static void addNumbers(int n) {
        int[] ints = RANDOM.ints(n).toArray(), out = new int[n];
        double[] doubles = RANDOM.doubles(n).toArray(), more = new double[n];
        ByteBuffer heap = ByteBuffer.allocate(8 * n), direct = ByteBuffer.allocateDirect(8 * n);
        CALLS.put("int-sum", () -> { int s = 0; for (int x : ints) s += x; return s; });
        CALLS.put("long-sum", () -> { long s = 0; for (int x : ints) s += x; return s; });
        CALLS.put("int-max", () -> { int m = 0; for (int x : ints) m = Math.max(m, x); return m; });
        CALLS.put("int-map", () -> { for (int i = 0; i < n; i++) out[i] = ints[i] * 31 + (ints[i] >>> 7); return 0; });
        CALLS.put("axpy", () -> { for (int i = 0; i < n; i++) more[i] = 0.5 * more[i] + doubles[i]; return 0; });
        CALLS.put("double-max", () -> { double m = 0; for (double x : doubles) m = Math.max(m, x); return (long) m; });
        CALLS.put("division", () -> { long s = 0; for (int x : ints) s += x % 1000 + x / 7; return s; });
        CALLS.put("addExact", () -> { long s = 0; for (int x : ints) s = Math.addExact(s, Math.multiplyExact((long) x, 3L)); return s; });
        CALLS.put("Math.sin", () -> { double s = 0; for (double x : doubles) s += Math.sin(x) + Math.exp(x); return (long) s; });
        CALLS.put("sort-ints", () -> { System.arraycopy(ints, 0, out, 0, n); Arrays.sort(out); return 0; });
        CALLS.put("heap-buffer", () -> { long s = 0; for (int i = 0; i < n; i++) s += heap.putLong(8 * i, i).getInt(8 * i); return s; });
        CALLS.put("direct-buffer", () -> { long s = 0; for (int i = 0; i < n; i++) s += direct.putLong(8 * i, i).getInt(8 * i); return s; });
        CALLS.put("BigDecimal", () -> { BigDecimal s = BigDecimal.ZERO; for (int x : ints) s = s.add(BigDecimal.valueOf(x, 2).multiply(BigDecimal.TEN)); return keep(s); });
        CALLS.put("new-arrays", () -> { for (int i = 0; i < n; i++) keep(new int[i & 31]); return 0; });
        CALLS.put("new-matrix", () -> { for (int i = 0; i < n; i++) keep(new int[3][4]); return 0; });
    }

    static void addConcurrency(int n) {
        Features shared = new Features();
        Lock lock = new ReentrantLock();
        AtomicLong total = new AtomicLong();
        AtomicReference<Object> latest = new AtomicReference<>();
        ThreadLocal<int[]> local = ThreadLocal.withInitial(() -> new int[1]);
        CALLS.put("synchronized", () -> { for (int i = 0; i < n; i++) shared.bump(); return 0; });
        CALLS.put("ReentrantLock", () -> { for (int i = 0; i < n; i++) { lock.lock(); plain++; lock.unlock(); } return 0; });
        CALLS.put("AtomicLong", () -> { for (int i = 0; i < n; i++) total.incrementAndGet(); return 0; });
        CALLS.put("AtomicReference", () -> { for (int i = 0; i < n; i++) latest.compareAndSet(latest.get(), i % 2 == 0 ? lock : total); return 0; });
        CALLS.put("VarHandle", () -> { for (int i = 0; i < n; i++) COUNT.setRelease(shared, (int) COUNT.getAcquire(shared) + 1); return 0; });
        CALLS.put("ThreadLocal", () -> { for (int i = 0; i < n; i++) local.get()[0]++; return 0; });
    }

    public static void main(String[] args) throws Exception {
        int size = Integer.parseInt(args[0]);
        addCalls(size);
        addCollections(size);
        addText(size);
        addNumbers(size);
        addConcurrency(size);
        timeAll(args[1]);
    }
}
