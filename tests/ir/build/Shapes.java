/** The builder must make of these methods the graphs in Shapes.out. */
public class Shapes {
    static int total;
    int size;
    volatile long stamp;

    static int sum(int[] values) {
        int sum = 0;
        for (int i = 0; i < values.length; i++)
            sum += values[i];
        return sum;
    }

    static double choose(int key, double x) {
        switch (key) {
            case 1:
            case 3:
                return x * 0.1;
            case 70:
                return Double.NaN;
            default:
                return x < -0.0 ? 1e300 : x;
        }
    }

    synchronized long update(Shapes other, int divisor) {
        size = other.size / divisor;
        total++;
        return stamp;
    }

    static Object[] wrap(Object value) {
        return value instanceof Shapes ? new Object[] {value} : (Shapes[]) value;
    }

    public static void main(String[] args) {
        for (int i = 0; i < 4; i++) {
            sum(new int[i]);
            choose(i, i);
            new Shapes().update(new Shapes(), 1);
            wrap(i % 2 == 0 ? new Shapes() : new Shapes[0]);
        }
    }
}
