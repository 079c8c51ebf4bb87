// Objects that a compiler removes, delays or keeps on the stack are whole whenever they show.
// test: jit gc stress=2003
import java.util.*;

public class EscapeCorners {
    static final int TURNS = 30_000;
    static Object kept;
    static int collections;

    static final class Cell {
        Cell next;
        Object load;
        long wide;
        byte narrow;
        double real;
    }

    /** Too long to inline, and only ever lends its argument further. */
    static long visit(Cell cell, int turn) {
        long sum = cell.wide;
        switch (turn & 15) {
            case 0 -> sum = sum * 3 + (sum >>> 1) ^ sum * 101 + (sum >>> 33) - turn * 7L;
            case 1 -> sum = sum * 5 - (sum >>> 2) ^ sum * 103 + (sum >>> 34) - turn * 11L;
            case 2 -> sum = sum * 7 + (sum >>> 3) ^ sum * 107 - (sum >>> 35) - turn * 13L;
            case 3 -> sum = sum * 11 - (sum >>> 4) ^ sum * 109 - (sum >>> 36) - turn * 17L;
            case 4 -> sum = sum * 13 + (sum << 5) ^ sum * 113 + (sum >>> 37) - turn * 19L;
            case 5 -> sum = sum * 17 - (sum << 6) ^ sum * 127 + (sum >>> 38) - turn * 23L;
            case 6 -> sum = sum * 19 + (sum << 7) ^ sum * 131 - (sum >>> 39) - turn * 29L;
            case 7 -> sum = sum * 23 - (sum << 8) ^ sum * 137 - (sum >>> 40) - turn * 31L;
            case 8 -> cell.load = new int[] {turn};
            case 9 -> { synchronized (cell) { cell.narrow++; } }
            default -> cell.wide += turn;
        }
        if (turn % 9_973 == 8) {
            System.gc();
            collections++;
        }
        return sum + (cell.load instanceof int[] box ? box[0] : ((String) cell.load).length());
    }

    static long lent(int turn) {
        Cell cell = new Cell();
        cell.load = "load " + turn;
        int hash = System.identityHashCode(cell);
        long sum;
        synchronized (cell) {
            sum = visit(cell, turn) + visit(cell, turn + 1);
            if (turn == TURNS - 7) {
                kept = cell;
                System.gc();
                show("lent", Thread.holdsLock(kept), kept == cell, kept.hashCode() == hash, cell.wide, cell.narrow);
            }
        }
        return sum + cell.narrow;
    }

    static long cycle(int turn) {
        Cell first = new Cell(), second = new Cell();
        first.next = second;
        second.next = first;
        first.load = new Object[] {second, first, Integer.valueOf(turn & 63), Long.valueOf(turn)};
        second.real = turn * 0.5;
        synchronized (first) {
            synchronized (first.next.next) {
                if (turn == TURNS - 5) {
                    Object[] all = (Object[]) first.load;
                    show("cycle", all[0] == second, second.next == all[1], all[2] == Integer.valueOf(turn & 63), all[3], second.real, Thread.holdsLock(first));
                }
            }
        }
        if (turn == TURNS - 5) show("released", Thread.holdsLock(first));
        return (long) first.next.real;
    }

    /** Whether the first branch has allocated it or not, the second must find the one object. */
    static long halfReal(int turn) {
        Cell cell = new Cell();
        cell.wide = turn;
        long wide = cell.wide;
        if (turn % 10 == 0) kept = cell;
        if (turn == TURNS - 10 || turn == TURNS - 3) show("half real", kept == cell, cell.wide);
        return wide;
    }

    static long carried(int turn) {
        Cell older = new Cell(), newer = new Cell();
        for (int i = 0; i < 5; i++) {
            Cell swapped = older;
            older = newer;
            newer = (turn + i) % 3 == 0 ? new Cell() : swapped;
            newer.wide += older.wide + turn;
            if (turn == TURNS - 2 && i == 3) show("carried", older == newer, older.wide, newer.wide);
        }
        return newer.wide;
    }

    static long narrowArrays(int turn) {
        byte[] bytes = {(byte) turn, (byte) (turn >> 3)};
        char[] chars = {(char) -turn};
        boolean[] flags = {turn % 2 == 0};
        try {
            return bytes[0] + bytes[1] + chars[0] + (flags[0] ? 1 : 0) + 100 / (TURNS - 4 - turn);
        } catch (ArithmeticException e) {
            show("arrays", Arrays.toString(bytes), (int) chars[0], flags[0]);
            return 0;
        }
    }

    static void show(Object... parts) {
        System.out.println(Arrays.toString(parts));
    }

    static int weigh(int[] box, int depth) {
        return depth == 0 ? box[0] : weigh(box, depth - 1) + 1;
    }

    /** The inner loop is entered on the stack, so the unlock is of a phi. */
    static long enteredWhileLocked() {
        long sum = 0;
        for (int turn = 0; turn < 40; turn++) {
            int[] box = {turn};
            sum += weigh(box, 9);
            synchronized (box) {
                for (int i = 0; i < TURNS / 4; i++) sum += i ^ turn;
            }
        }
        return sum;
    }

    public static void main(String[] args) {
        long sum = 0;
        for (int turn = 0; turn < TURNS; turn++) {
            sum = sum * 31 + lent(turn) + cycle(turn) + halfReal(turn) + carried(turn) + narrowArrays(turn);
        }
        show(sum, collections, enteredWhileLocked());
    }
}
