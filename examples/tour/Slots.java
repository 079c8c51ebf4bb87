/** The operand stack, and a local variable that takes over the slot of a dead one. */
public class Slots {
    static int area(int side) {
        {
            int twice = side + side;
            side = twice;
        }
        int square = side * side;
        return square;
    }

    public static void main(String[] args) {
        System.out.println(area(3));
    }
}
