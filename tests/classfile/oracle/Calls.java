import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Comparator;

/** Calls each static method (I)I of the class Odd in each folder, and prints a line of results. */
public class Calls {
    static Object call(Method method, int argument) throws IllegalAccessException {
        try {
            return method.invoke(null, argument);
        } catch (InvocationTargetException e) {
            return e.getCause().getClass().getName();
        }
    }

    public static void main(String[] args) throws Exception {
        for (String folder : args) {
            URL[] path = {Path.of(folder).toUri().toURL()};
            Method[] methods = new URLClassLoader(path).loadClass("Odd").getDeclaredMethods();
            Arrays.sort(methods, Comparator.comparing(Method::getName));
            for (Method method : methods) {
                for (int argument = 0; argument < 64; argument++) {
                    System.out.print(call(method, argument) + " ");
                }
            }
            System.out.println();
        }
    }
}
