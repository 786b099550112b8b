/**
 * Two objects that were never allocated, in a cycle and locked, appear on the heap when a cold branch is taken.
 *
 * <pre>scripts/run -Xbatch -XX:+TraceDeoptimization examples/Reappear.java</pre>
 */
public class Reappear {
    static final class Account {
        int number;
        long balance;
        Account partner;

        Account(int number, long balance) {
            this.number = number;
            this.balance = balance;
        }
    }

    static Account audited;
    static boolean heldLock;

    static long transfer(int number, int amount) {
        Account from = new Account(number, 5_000_000_000L);
        Account to = new Account(number + 1, 70_000);
        from.partner = to;
        to.partner = from;
        synchronized (from) {
            from.balance -= amount;
            to.balance += amount;
            if (amount < 0) {
                audited = from;
                heldLock = Thread.holdsLock(from);
            }
        }
        return to.balance;
    }

    public static void main(String[] args) {
        long total = 0;
        for (int i = 0; i < 30_000; i++) {
            total += transfer(i, i & 1023);
        }
        total += transfer(31_337, -99);
        System.out.println("total " + total);
        System.out.println("from " + audited.number + " " + audited.balance);
        System.out.println("to " + audited.partner.number + " " + audited.partner.balance);
        System.out.println("cycle " + (audited.partner.partner == audited));
        System.out.println("locked then " + heldLock + ", now " + Thread.holdsLock(audited));
    }
}
