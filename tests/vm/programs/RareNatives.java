// Native methods that few programs call.
// test: manage stress=2000 --add-opens=java.base/java.lang=ALL-UNNAMED --add-exports=java.base/jdk.internal.reflect=ALL-UNNAMED --add-exports=java.base/jdk.internal.misc=ALL-UNNAMED --add-exports=java.base/jdk.internal.perf=ALL-UNNAMED --add-modules=jdk.incubator.foreign,jdk.incubator.vector
import static kit.Kit.*;
import java.lang.management.*;
import java.lang.reflect.*;
import java.nio.ByteBuffer;
import java.util.*;
import java.util.concurrent.Semaphore;
import javax.crypto.Cipher;
import javax.crypto.spec.SecretKeySpec;
import kit.Forge;
import sun.misc.Signal;

public class RareNatives {
    static class Pooled {
        static int count;

        static void never() { count = Unloaded.count + Unloaded.get(); never(); }
    }

    static class Unloaded {
        static int count;

        static int get() { return 0; }
    }

    /** Calls the public method of that name which takes the arguments; javac cannot see these classes. */
    static Object call(String className, Object receiver, String name, Object... arguments) throws Throwable {
        for (Method method : Class.forName(className).getMethods()) {
            try {
                if (method.getName().equals(name)) return method.invoke(receiver, arguments);
            } catch (IllegalArgumentException otherOverload) {
                continue;
            } catch (InvocationTargetException e) {
                throw e.getCause();
            }
        }
        throw new NoSuchMethodException(name);
    }

    static void constantPool() throws Throwable {
        String type = "jdk.internal.reflect.ConstantPool";
        Method getPool = Class.class.getDeclaredMethod("getConstantPool");
        getPool.setAccessible(true);
        Object pool = getPool.invoke(Pooled.class);
        for (int i = 1, size = (Integer) call(type, pool, "getSize"); i < size; i++) {
            String tag = call(type, pool, "getTagAt", i).toString();
            String kind = Map.of("CLASS", "Class", "FIELDREF", "Field", "METHODREF", "Method").get(tag);
            show("entry", i, tag, kind == null ? "" : call(type, pool, "get" + kind + "AtIfLoaded", i));
        }
    }

    static void counters() throws Throwable {
        String type = "jdk.internal.perf.Perf";
        Object perf = call(type, null, "getPerf");
        ByteBuffer bytes = (ByteBuffer) call(type, perf, "createByteArray", "rare", 1, 5, "abc\0".getBytes(), 8);
        show("counter", bytes.get(0), bytes.get(2), bytes.get(3));
        show("clock", (Long) call(type, perf, "highResCounter") > 0, call(type, perf, "highResFrequency"));
    }

    static void switches() {
        var threads = (com.sun.management.ThreadMXBean) ManagementFactory.getThreadMXBean();
        long[] ids = {Thread.currentThread().getId(), 1 << 30};
        for (boolean isOn : new boolean[] {false, true}) {
            threads.setThreadCpuTimeEnabled(isOn);
            threads.setThreadAllocatedMemoryEnabled(isOn);
            threads.setThreadContentionMonitoringEnabled(isOn);
            long[] times = threads.getThreadUserTime(ids);
            show("threads", threads.isThreadCpuTimeEnabled(), threads.isThreadAllocatedMemoryEnabled(),
                    threads.isThreadContentionMonitoringEnabled(), times[0] >= 0, times[1]);
        }
        ManagementFactory.getClassLoadingMXBean().setVerbose(false);
        ManagementFactory.getMemoryMXBean().setVerbose(false);
        show("verbose", ManagementFactory.getClassLoadingMXBean().isVerbose(), ManagementFactory.getMemoryMXBean().isVerbose());
    }

    static void sharedMemory() throws Throwable {
        String scopes = "jdk.incubator.foreign.ResourceScope", segments = "jdk.incubator.foreign.MemorySegment";
        Object scope = call(scopes, null, "newSharedScope");
        ByteBuffer view = (ByteBuffer) call(segments, call(segments, null, "allocateNative", 64L, scope), "asByteBuffer");
        Semaphore reading = new Semaphore(0);
        Thread reader = start("reader", () -> attempt("reader", () -> {
            for (view.getLong(8), reading.release();; Thread.yield()) sink = view.getLong(8);
        }));
        reading.acquire();
        while ((Boolean) call(scopes, scope, "isAlive")) {
            try {
                call(scopes, scope, "close");
            } catch (IllegalStateException inUse) {
                Thread.yield();
            }
        }
        join(reader);
    }

    static void vectors() throws Throwable {
        String type = "jdk.incubator.vector.IntVector";
        Object species = Class.forName(type).getField("SPECIES_128").get(null);
        Object vector = call(type, null, "fromArray", species, new int[] {1, 2, 3, 4}, 0);
        show("vector", call(type, vector, "mul", vector));
    }

    public static void main(String[] args) throws Throwable {
        constantPool();
        counters();
        switches();
        sharedMemory();
        vectors();

        byte[] file = new Forge().cls("Made", Forge.OBJECT).bytes();
        String unsafe = "jdk.internal.misc.Unsafe";
        for (int length : new int[] {file.length, file.length + 1, 10})
            attempt("defineClass", () -> call(unsafe, call(unsafe, null, "getUnsafe"), "defineClass", "Made", file, 0, length, new Forge(), null));

        Semaphore arrived = new Semaphore(0);
        Signal.handle(new Signal("WINCH"), signal -> arrived.release());
        Signal.raise(new Signal("WINCH"));
        arrived.acquire();

        Cipher cipher = Cipher.getInstance("AES/CTS/NoPadding");
        cipher.init(Cipher.DECRYPT_MODE, new SecretKeySpec(new byte[16], "AES"), new javax.crypto.spec.IvParameterSpec(new byte[16]));
        show("single blocks", HexFormat.of().formatHex(cipher.doFinal(new byte[21])));
    }
}
