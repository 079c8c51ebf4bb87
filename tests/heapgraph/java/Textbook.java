import java.lang.ref.Reference;
import java.util.ArrayList;
import java.util.List;

/** A heap that is small enough to draw in full. */
public class Textbook {
    static class Link {
        int value;
        Link next;

        Link(int value, Link next) {
            this.value = value;
            this.next = next;
        }
    }

    static class Person {
        String name;
        double height = 1.75;
        char initial;
        boolean retired;
        Person friend;

        Person(String name) {
            this.name = name;
            initial = name.charAt(0);
        }
    }

    static List<Person> people = new ArrayList<>();
    static int[] squares = {0, 1, 4, 9};
    static long balance = -5_000_000_000L;

    public static void main(String[] args) throws Exception {
        Link list = new Link(1, new Link(2, new Link(3, null)));
        people.add(new Person("Ada"));
        people.add(new Person("Ωmega"));
        people.get(0).friend = people.get(1);
        Waiting.pause();
        Reference.reachabilityFence(list);
    }
}
