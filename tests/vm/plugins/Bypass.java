/** Gets round the barrier by treating references as ints, to show that the checks notice. */
public class Bypass {
    public static void main(String[] args) {
        Object[] array = {"text", null};
        int before = Accesses.UNSAFE.getInt(array, Accesses.FIRST);
        if (args[0].equals("store")) Accesses.UNSAFE.putInt(array, Accesses.FIRST + 4, before);
        System.gc();
        System.out.println(Accesses.UNSAFE.getInt(array, Accesses.FIRST) == before);
    }
}
