/** Three loops, whose first run is entered on the stack at the innermost. */
public class Nested {
    static int sum(int size) {
        int sum = 0;
        for (int i = 0; i < size; i++)
            for (int j = 0; j < size; j++)
                for (int k = 0; k < size; k++) sum += i ^ j * k;
        return sum;
    }

    public static void main(String[] args) {
        for (int round = 0; round < 40; round++) sum(20);
    }
}
