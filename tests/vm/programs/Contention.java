// Monitors under contention, while their objects move, get hashed and are waited on.
// test: threads collects -Xmx64m
import static kit.Kit.*;
import java.util.*;

public class Contention {
    static final int THREADS = 5;

    static final class Account {
        long balance;
        int hash;

        synchronized void add(int amount, int nesting) {
            if (nesting > 0) add(amount, nesting - 1);
            else balance += amount;
        }

        synchronized void fail() { balance++; throw new IllegalStateException(); }
    }

    interface Worker { void run(int id) throws Exception; }

    static void inThreads(Worker worker) throws InterruptedException {
        Thread[] threads = new Thread[THREADS];
        Arrays.setAll(threads, id -> start("worker", () -> worker.run(id)));
        join(threads);
    }

    static void hammer(Account account, int round) {
        synchronized (account) {
            long before = account.balance;
            if (round % 64 == 0) Thread.yield();
            if (round % 4000 == 0) System.gc();
            if (account.hash == 0 && round > 500) account.hash = account.hashCode();
            account.balance = before + 1;
        }
        account.add(1, round % 100 == 0 ? 70 : 1);
        try {
            if (round % 50 == 0) account.fail();
        } catch (IllegalStateException e) {
            if (Thread.holdsLock(account)) show("still held after a throw");
        }
    }

    static void holdAll(Account[] accounts, int from) {
        if (from == accounts.length) return;
        synchronized (accounts[from]) {
            holdAll(accounts, from + 1);
            accounts[from].balance++;
        }
    }

    static void takeTurns(Account turn, int id) throws InterruptedException {
        synchronized (turn) {
            synchronized (turn) {
                while (turn.balance % THREADS != id) turn.wait(id % 2);
                turn.balance++;
                turn.notifyAll();
            }
        }
    }

    static Account[] accounts(int count) {
        Account[] accounts = new Account[count];
        Arrays.setAll(accounts, i -> new Account());
        return accounts;
    }

    public static void main(String[] args) throws Exception {
        Account[] few = accounts(3), many = accounts(300);
        inThreads(id -> { for (int i = 0; i < 20_000; i++) hammer(few[(i + id) % 3], i); });
        for (Account a : few) show("hammered", a.balance, a.hash == a.hashCode());

        inThreads(id -> { for (int i = 0; i < 200; i++) holdAll(many, id); });
        show("many held at once", many[0].balance, many[THREADS].balance, many[299].balance);

        Account turn = new Account();
        inThreads(id -> { for (int i = 0; i < 200; i++) takeTurns(turn, id); });
        show("turns", turn.balance);

        Account[] fleeting = accounts(2000);
        inThreads(id -> { for (Account account : fleeting) hammer(account, 64); });
        show("each contended once", Arrays.stream(fleeting).mapToLong(a -> a.balance).sum());
    }
}
