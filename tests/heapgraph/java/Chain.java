/** Chain LENGTH: one singly linked list. */
public class Chain {
    static class Node {
        Node next;
    }

    static Node head;

    public static void main(String[] args) throws Exception {
        for (int i = Integer.parseInt(args[0]); i > 0; i--) {
            Node node = new Node();
            node.next = head;
            head = node;
        }
        Waiting.pause();
    }
}
