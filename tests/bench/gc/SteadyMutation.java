/**
 * Holds -Dlive=MB (250) in a million small records, and changes them at a steady rate: each step
 * makes short-lived garbage, replaces one record and swaps two others. So the old space fills with
 * scattered garbage, and old objects keep getting new references to both young and old ones.
 * System.gc() marks the end of the filling; the pauses after it are the ones to measure.
 */
public class SteadyMutation {
    static final int RECORD_BYTES = 256, ROW = 1024;

    record Entry(long stamp, long[] body) {
        static Entry of(long stamp) {
            long[] body = new long[19 + (int) (stamp & 15)];
            body[0] = stamp;
            return new Entry(stamp, body);
        }
    }

    public static void main(String[] args) {
        int rows = (int) (Long.getLong("live", 250) * (1 << 20) / RECORD_BYTES / ROW);
        Entry[][] table = new Entry[rows][ROW];
        Work random = new Work(11);
        for (Entry[] row : table) {
            for (int i = 0; i < ROW; i++) row[i] = Entry.of(random.next(1 << 30));
        }
        System.gc();
        long sum = 0;
        for (int step = 0, end = Work.scaled(6_000_000); step < end; step++) {
            for (int i = 0; i < 7; i++) sum += Entry.of(step + i).body().length;
            table[random.next(rows)][random.next(ROW)] = Entry.of(random.next(1 << 30));
            Entry[] a = table[random.next(rows)], b = table[random.next(rows)];
            int i = random.next(ROW), j = random.next(ROW);
            Entry moved = a[i];
            a[i] = b[j];
            b[j] = moved;
            sum = Work.mix(sum, moved.body()[0]);
        }
        for (Entry[] row : table) {
            for (Entry entry : row) sum = Work.mix(sum, entry.stamp() + entry.body()[0]);
        }
        Work.report("entries", sum);
    }
}
