public class Extremes {
    static final int REPLACED = 30;

    record Link(Link next, long[] numbers, int id) {}

    /** Keeps 9 GiB, so that references use their top bit, and then replaces a part of it. */
    static void fillHeap() {
        Link[] chains = new Link[96];
        for (int turn = 0; turn < chains.length + REPLACED; turn++) {
            Link chain = null;
            for (int id = 0; id < 96 << 4; id++) {
                chain = new Link(chain, new long[8 << 10], id);
                chain.numbers[id] = turn;
            }
            chains[turn % chains.length] = chain;
        }
        System.gc();
        int intact = 0;
        for (int slot = 0; slot < chains.length; slot++)
            for (Link link = chains[slot]; link != null; link = link.next)
                if (link.numbers[link.id] == (slot < REPLACED ? slot + chains.length : slot)) intact++;
        System.out.println(intact + " links are intact");
    }

    static void printBlindly() {
        for (int i = 0; i < 100_000; i++) System.out.println(i);
        System.err.println("failed: " + System.out.checkError());
    }

    public static void main(String[] args) {
        if (args[0].equals("heap")) fillHeap();
        else printBlindly();
    }
}
