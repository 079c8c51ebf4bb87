/** A class file in miniature: one constant, one field reference and one call. */
public class Greeter {
    public static void main(String[] args) {
        System.out.println("Good morning");
    }
}
