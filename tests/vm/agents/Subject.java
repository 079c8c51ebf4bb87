import java.util.function.Supplier;
import java.util.regex.PatternSyntaxException;

/** Prints texts from its own classes and from two of the JDK's, which the boot image holds. */
public class Subject {
    record Late(String word) {
        Late() {
            this("plain record");
        }
    }

    public static void main(String[] args) throws Exception {
        Supplier<String> lambda = () -> "plain lambda " + args.length;
        System.out.println(lambda.get() + ", " + new Late());
        System.out.println(new PatternSyntaxException("bad", "x", 0).getMessage());
        Class<?> result = ClassLoader.getSystemClassLoader().loadClass("com.sun.tools.javac.main.Main$Result");
        System.out.println(java.util.Arrays.toString(result.getEnumConstants()));
        System.out.println(result.getModule().canRead(Subject.class.getModule()));
        System.out.println("boot: " + (Subject.class.getClassLoader() == null));
        if (args.length > 9)
            System.out.println("never reached");
    }
}
