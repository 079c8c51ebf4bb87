import java.lang.invoke.MethodHandles;
import java.lang.management.ManagementFactory;
import java.util.concurrent.locks.LockSupport;
import java.util.function.IntSupplier;
import java.util.function.ToLongBiFunction;

/** Enters compiled code that knows of a dead class, after a concurrent cycle has begun. */
public class LateFrames {
    public static class Passing implements IntSupplier {
        public int getAsInt() { return 1; }
    }

    static class Lasting implements IntSupplier {
        public int getAsInt() { return 2; }
    }

    /** Each round has a copy, with a profile of its own. */
    public static class Caller implements ToLongBiFunction<IntSupplier, Long> {
        public long applyAsLong(IntSupplier callee, Long nanos) {
            LockSupport.parkNanos(nanos);
            return callee.getAsInt();
        }
    }

    static Object copyOf(String name) throws Exception {
        byte[] bytes = LateFrames.class.getResourceAsStream("LateFrames$" + name + ".class").readAllBytes();
        return MethodHandles.lookup().defineHiddenClass(bytes, true).lookupClass().getConstructor().newInstance();
    }

    static long pauses() {
        return ManagementFactory.getGarbageCollectorMXBeans().stream()
                .mapToLong(bean -> bean.getCollectionCount()).sum();
    }

    @SuppressWarnings("unchecked")
    public static void main(String[] args) throws Exception {
        int sum = 0;
        for (int round = 0; round < 5; round++) {
            var caller = (ToLongBiFunction<IntSupplier, Long>) copyOf("Caller");
            IntSupplier passing = (IntSupplier) copyOf("Passing"), lasting = new Lasting();
            for (int i = 0; i < 300; i++) sum += caller.applyAsLong(i % 2 == 0 ? passing : lasting, 1L);
            passing = null;
            // Metadata starts a cycle long before eden is full.
            for (long before = pauses(); pauses() == before;) copyOf("Passing");
            sum += caller.applyAsLong(lasting, 50_000_000L);
        }
        System.out.println(sum);
    }
}
