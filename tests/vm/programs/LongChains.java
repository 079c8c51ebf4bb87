// A million-node list survives collections, and identity hashes and locks survive moves.
// test: gc collects stress=7000 -Xmx160m
import static kit.Kit.*;
import java.util.*;

public class LongChains {
    static class Node {
        Node next;
        final int id;
        Node(int id, Node next) { this.id = id; this.next = next; }
    }

    static long digest(Node head) {
        long sum = 0;
        for (Node n = head; n != null; n = n.next) sum = sum * 31 + n.id;
        return sum;
    }

    public static void main(String[] args) {
        Node head = null;
        int[] hashes = new int[1000];
        var byIdentity = new IdentityHashMap<Node, Integer>();
        for (int i = 0; i < 1_000_000; i++) {
            head = new Node(i, head);
            if (i % 1000 == 0) { hashes[i / 1000] = head.hashCode(); byIdentity.put(head, i); }
        }
        show("built", digest(head));
        for (int round = 0; round < 2; round++) {
            Node locked = head;
            synchronized (locked) {
                Node reversed = null;
                while (head != null) { Node n = head; head = n.next; n.next = reversed; reversed = n; }
                head = reversed;
                churn(80);
                System.gc();
                int stable = 0;
                for (Node n = head; n != null; n = n.next) {
                    if (n.id % 1000 == 0 && System.identityHashCode(n) == hashes[n.id / 1000] && byIdentity.get(n) == n.id) stable++;
                }
                show("round " + round, digest(head), stable, Thread.holdsLock(locked), Thread.holdsLock(head));
            }
        }
        show("hashes are spread", Arrays.stream(hashes).distinct().count() > 900, System.identityHashCode(null));
    }
}
