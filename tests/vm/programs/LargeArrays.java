// Large arrays that die at once, beside others that live on and point to younger objects.
// test: gc collects -Xmx96m
import static kit.Kit.*;
import java.util.Random;

public class LargeArrays {
    public static void main(String[] args) {
        Random random = new Random(3);
        Object[][] kept = new Object[6][];
        long sum = 0;
        for (int round = 0; round < 300; round++) {
            Object[] array = new Object[40_000 + random.nextInt(600_000)];
            for (int i = 0; i < array.length; i += 9973) array[i] = new int[] {round + i};
            sink = new byte[200_000 + random.nextInt(2_000_000)];
            if (round < kept.length || random.nextInt(4) == 0) kept[round % kept.length] = array;
            for (Object[] old : kept) {
                for (int i = 0; old != null && i < old.length; i += 9973) {
                    sum = sum * 31 + ((int[]) old[i])[0];
                    if (random.nextInt(8) == 0) old[i] = new int[] {round};
                }
            }
        }
        show("sum", sum);
    }
}
