/** Fields of four sizes, in an order that would leave gaps. */
public class Account {
    boolean open;
    long balance;
    short branch;
    String owner;
}
