// Every typed access of the JDK's Unsafe, at each position in a word, leaves its neighbours alone.
// test: core stress=1000 --add-exports=java.base/jdk.internal.misc=ALL-UNNAMED
import java.lang.reflect.Method;
import java.util.*;
import kit.Checksum;

public class UnsafeSweep {
    static final String ACCESS = "(get|put|compareAnd|weakCompareAnd).*"
            + "(Boolean|Byte|Char|Short|Int|Long|Float|Double|Reference).*";

    /** Two values of a type, and its width in bytes. */
    record Kind(int width, Object first, Object second) {}

    static final Map<Class<?>, Kind> KINDS = Map.of(
            boolean.class, new Kind(1, false, true),
            byte.class, new Kind(1, (byte) 0, (byte) -127),
            char.class, new Kind(2, '\0', '\uff81'),
            short.class, new Kind(2, (short) 0, (short) -32767),
            int.class, new Kind(4, 0, 0x80000001),
            long.class, new Kind(8, 0L, 0x8000000100000001L),
            float.class, new Kind(4, 0f, -1.5f),
            double.class, new Kind(8, 0d, -1.1),
            Object.class, new Kind(4, null, "second"));

    static Class<?> api;
    static Object unsafe;

    static void sweep(Method method) throws Exception {
        Class<?>[] parameters = method.getParameterTypes();
        boolean hasValue = parameters.length > 2 && !method.getName().matches("get.*Unaligned");
        Class<?> type = hasValue ? parameters[2] : method.getReturnType();
        Kind kind = KINDS.get(type);
        int step = method.getName().contains("Unaligned") ? 1 : kind.width;
        for (int position = 0; position <= 8; position += step) {
            Object array = type == Object.class ? new Object[4] : new long[] {0, 0x01000101L};
            int base = (int) api.getMethod("arrayBaseOffset", Class.class)
                    .invoke(unsafe, array.getClass());
            for (int choice : new int[] {2, 2, 3, 1, 0, 1}) {
                Object[] arguments = Arrays.copyOf(new Object[] {array, (long) base + position},
                        parameters.length);
                for (int i = 2; i < parameters.length; i++) {
                    Kind of = KINDS.get(parameters[i]);
                    arguments[i] = (choice >> i - 2 & 1) == 0 ? of.first : of.second;
                }
                Checksum.add(method.invoke(unsafe, arguments));
                Checksum.add(array);
            }
        }
        Checksum.report(method.getName() + "/" + parameters.length);
    }

    public static void main(String[] args) throws Exception {
        api = Class.forName("jdk.internal.misc.Unsafe");
        unsafe = api.getMethod("getUnsafe").invoke(null);
        Method[] methods = api.getMethods();
        Arrays.sort(methods, Comparator.comparing(Method::toString));
        for (Method method : methods) {
            if (method.getName().matches(ACCESS) && method.getParameterCount() >= 2
                    && method.getParameterTypes()[0] == Object.class) {
                sweep(method);
            }
        }
    }
}
