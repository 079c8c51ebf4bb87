import java.util.*;
import java.util.function.*;

/** Runs one kind of temporary object a million times. */
public class Temporaries {
    static final int TURNS = 1_000_000;
    static final List<Integer> NUMBERS = new ArrayList<>(List.of(1, 2, 3));
    static Object kept;

    static final class Pair {
        final int left, right;

        Pair(int left, int right) {
            this.left = left;
            this.right = right;
        }

        synchronized int lockedSum() { return left + right; }
    }

    static int object(int i) { return new Pair(i, 1).left; }

    static int array(int i) {
        int[] both = {i, i + 1};
        return both[0] * both[1];
    }

    static int box(int i) {
        Integer boxed = i;
        return 1000 / (i + 1) + boxed; // the division's frame state holds the box
    }

    static int iterator(int i) {
        for (int number : NUMBERS) i += number;
        return i;
    }

    static int lambda(int i) {
        IntUnaryOperator add = x -> x + i;
        return add.applyAsInt(1);
    }

    static int lock(int i) { return new Pair(i, 1).lockedSum(); }

    static int rare(int i) {
        Pair pair = new Pair(i, 1);
        if (i % 100 == 0) kept = pair;
        return pair.left;
    }

    /** A method that calls itself is inlined only once or twice. */
    static int descend(Pair pair, int depth) { return depth == 0 ? pair.left : descend(pair, depth - 1) + 1; }

    static int lent(int i) { return descend(new Pair(i, 1), 6); }

    static int escaping(int i) { return (kept = new Pair(i, 1)) == null ? 0 : 1; }

    public static void main(String[] args) {
        IntUnaryOperator kind = Map.<String, IntUnaryOperator>of(
                "object", Temporaries::object, "array", Temporaries::array, "box", Temporaries::box,
                "iterator", Temporaries::iterator, "lambda", Temporaries::lambda, "lock", Temporaries::lock,
                "rare", Temporaries::rare, "lent", Temporaries::lent, "escaping", Temporaries::escaping).get(args[0]);
        long sum = 0;
        for (int i = 0; i < TURNS; i++) sum += kind.applyAsInt(i);
        System.out.println(sum);
    }
}
