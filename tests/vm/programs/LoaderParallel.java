// Parallel-capable loaders load at once, other loaders are locked by the VM, and a circle of
// supertypes that is spread over threads is an error rather than a deadlock.
// test: linking
import static kit.Forge.OBJECT;
import static kit.Kit.*;
import java.util.*;
import java.util.concurrent.*;
import kit.Forge;

public class LoaderParallel {
    static class Parallel extends ClassLoader {
        static { registerAsParallelCapable(); }
        final Map<String, byte[]> files = new ConcurrentHashMap<>();
        final Set<String> started = ConcurrentHashMap.newKeySet();
        final CountDownLatch together;

        /** The first `count` names are defined only once all of them have been asked for. */
        Parallel(int count) { together = new CountDownLatch(count); }

        Parallel add(String name, String parent) {
            files.put(name, new Forge().cls(name, parent).bytes());
            return this;
        }

        Class<?> define(String name) { return defineClass(name, files.get(name), 0, files.get(name).length); }

        @Override protected Class<?> findClass(String name) throws ClassNotFoundException {
            if (started.add(name)) together.countDown();
            try { together.await(); } catch (InterruptedException e) { throw new ClassNotFoundException(name, e); }
            return define(name);
        }
    }

    static List<String> race(List<Value> tasks) throws InterruptedException {
        List<String> outcomes = Collections.synchronizedList(new ArrayList<>());
        List<Thread> threads = new ArrayList<>();
        for (Value task : tasks) {
            threads.add(start("racer", () -> {
                try { outcomes.add(String.valueOf(task.get())); } catch (LinkageError e) { outcomes.add(e.getClass().getName()); }
            }));
        }
        join(threads.toArray(new Thread[0]));
        Collections.sort(outcomes);
        return outcomes;
    }

    static List<String> loadAtOnce(ClassLoader loader, String... names) throws InterruptedException {
        return race(Arrays.stream(names).<Value>map(name -> () -> Class.forName(name, true, loader)).toList());
    }

    static void locking() throws Exception {
        Forge serial = new Forge() {
            @Override public Class<?> loadClass(String name) throws ClassNotFoundException {
                if (name.equals("A")) show("serial loader is locked", Thread.holdsLock(this));
                return super.loadClass(name);
            }
        };
        serial.cls("A", OBJECT);
        show("serial", loadAtOnce(serial, "A", "A", "A"));
        Parallel free = new Parallel(0).add("A", OBJECT);
        synchronized (free) { show("parallel loader is not locked", loadAtOnce(free, "A")); }
    }

    static void deepChain() throws Exception {
        Parallel loader = new Parallel(0).add("C0", OBJECT);
        for (int i = 1; i <= 200; i++) loader.add("C" + i, "C" + (i - 1));
        for (int i = 0; i <= 200; i += 10) loader.loadClass("C" + i);
        Object last = loader.loadClass("C200").getConstructor().newInstance();
        show("deep", loader.loadClass("C100").isInstance(last), loader.loadClass("C100").isAssignableFrom(loader.loadClass("C99")));
    }

    public static void main(String[] args) throws Exception {
        locking();
        deepChain();
        show("two names at once", loadAtOnce(new Parallel(2).add("A", "Base").add("B", "Base").add("Base", OBJECT), "A", "B"));
        show("subclass and superclass", loadAtOnce(new Parallel(2).add("A", "B").add("B", OBJECT), "A", "B"));
        Set<List<String>> definers = new HashSet<>(), pairs = new HashSet<>(), triples = new HashSet<>();
        for (int round = 0; round < 10; round++) {
            Parallel loader = new Parallel(0).add("A", OBJECT);
            definers.add(race(Collections.nCopies(3, () -> loader.define("A"))));
            pairs.add(loadAtOnce(new Parallel(2).add("A", "B").add("B", "A"), "A", "B"));
            triples.add(loadAtOnce(new Parallel(3).add("A", "B").add("B", "C").add("C", "A"), "A", "B", "C"));
        }
        show("one definer wins", definers);
        show("circles", pairs, triples);
    }
}
