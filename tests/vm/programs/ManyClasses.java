// A hundred thousand classes are loaded, run and unloaded, in room for a small part of them.
// test: gc collects full stress=50000 -Xmx64m -XX:MaxMetaspaceSize=48m
import static kit.Kit.*;

import java.lang.management.ManagementFactory;
import java.util.function.IntUnaryOperator;

public class ManyClasses {
    public static class Step implements IntUnaryOperator {
        static int calls;

        public int applyAsInt(int value) {
            return value * 31 + ++calls;
        }
    }

    static class Loader extends ClassLoader {
        Class<?> define(byte[] bytes) {
            return defineClass(null, bytes, 0, bytes.length);
        }
    }

    public static void main(String[] args) throws Exception {
        byte[] bytes = ManyClasses.class.getResourceAsStream("ManyClasses$Step.class").readAllBytes();
        int sum = 0;
        for (int i = 0; i < 100_000; i++) {
            var step = (IntUnaryOperator) new Loader().define(bytes).getConstructor().newInstance();
            for (int call = i % 50 == 0 ? 6000 : 2; call > 0; call--) sum = step.applyAsInt(sum);
        }
        System.gc();
        show("unloaded", sum, ManagementFactory.getClassLoadingMXBean().getUnloadedClassCount() > 99_000);
    }
}
