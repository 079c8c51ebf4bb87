/** Which uses of a class load it, and which initialise it. */
public class Phases {
    static class Parent {
        static { System.out.println("Parent's initialiser"); }
    }

    static class Child extends Parent {
        static final int CONSTANT = 7;
        static int counter = 1;
        static { System.out.println("Child's initialiser"); }
    }

    public static void main(String[] args) {
        System.out.println("a constant: " + Child.CONSTANT);
        System.out.println("an array: " + new Child[2].length);
        System.out.println("a static field: " + Child.counter);
    }
}
