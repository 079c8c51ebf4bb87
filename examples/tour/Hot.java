/** One method that is called often, in one loop that runs long. */
public class Hot {
    static int digitSum(int number) {
        int sum = 0;
        for (; number > 0; number /= 10)
            sum += number % 10;
        return sum;
    }

    public static void main(String[] args) {
        int count = Integer.parseInt(args[0]);
        long total = 0;
        for (int i = 0; i < count; i++)
            total += digitSum(i);
        System.out.println(total);
    }
}
