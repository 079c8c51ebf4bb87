/** Which equal strings are one object. */
public class Interning {
    public static void main(String[] args) {
        String literal = "teapot", tea = "tea";
        String built = tea + "pot";
        System.out.println("joined by javac: " + (literal == "tea" + "pot"));
        System.out.println("joined at run time: " + (literal == built));
        System.out.println("interned: " + (literal == built.intern()));

        String first = tea + "cup";
        first.intern();
        System.out.println("interned before the literal's first use: " + (first == "teacup"));
    }
}
