import java.util.SplittableRandom;
import java.util.concurrent.locks.ReentrantLock;

/** A one-thread bank: uncontended and nested locks, and exceptions that unwind through them. */
public class ExceptionsAndLocks {
    static final int ACCOUNTS = 64;
    static final int REQUESTS = 1_800_000;

    /** Frequent and expected, so it carries no stack trace. */
    static final class Overdrawn extends Exception {
        private static final long serialVersionUID = 1;
        final long shortfall;

        Overdrawn(long shortfall) {
            super(null, null, false, false);
            this.shortfall = shortfall;
        }
    }

    static final class Account {
        private long balance = 2_000;

        synchronized long balance() {
            return balance;
        }

        synchronized void deposit(long amount) {
            balance += amount;
        }

        synchronized void withdraw(long amount) throws Overdrawn {
            if (balance() < amount) {
                throw new Overdrawn(amount - balance);
            }
            balance -= amount;
        }
    }

    static final class Bank {
        private final Account[] accounts = new Account[ACCOUNTS];
        private final ReentrantLock journalLock = new ReentrantLock();
        private long journal;

        Bank() {
            for (int i = 0; i < ACCOUNTS; i++) {
                accounts[i] = new Account();
            }
        }

        void transfer(int from, int to, int amount) throws Overdrawn {
            if (amount <= 0) {
                throw new IllegalArgumentException("the amount must be positive");
            }
            Account source = accounts[from];
            Account target = accounts[to];
            synchronized (source) {
                source.withdraw(amount);
                target.deposit(amount);
            }
        }

        /** Passes a request down a chain of tellers, each of which journals it whether or not it fails. */
        void submit(int tellers, int from, int to, int amount) throws Overdrawn {
            try {
                if (tellers == 0) {
                    transfer(from, to, amount);
                } else {
                    submit(tellers - 1, from, to, amount);
                }
            } finally {
                note(amount);
            }
        }

        void note(long entry) {
            journalLock.lock();
            try {
                journal = journal * 31 + entry;
            } finally {
                journalLock.unlock();
            }
        }

        long audit() {
            long sum = journal;
            for (Account account : accounts) {
                sum = sum * 31 + account.balance();
            }
            return sum;
        }
    }

    static long serve(Bank bank, SplittableRandom random) {
        int from = random.nextInt(ACCOUNTS);
        int to = random.nextInt(ACCOUNTS + 1); // One past the end now and then.
        int amount = random.nextInt(200);
        try {
            bank.submit(amount % 3, from, to, amount);
            return 0;
        } catch (Overdrawn e) {
            return e.shortfall;
        } catch (IllegalArgumentException e) {
            return e.getMessage().length();
        } catch (ArrayIndexOutOfBoundsException e) {
            return -1;
        }
    }

    static long round() {
        Bank bank = new Bank();
        SplittableRandom random = new SplittableRandom(10);
        long sum = 0;
        for (int i = 0; i < REQUESTS; i++) {
            sum += serve(bank, random);
        }
        return sum * 31 + bank.audit();
    }

    public static void main(String[] args) throws Exception {
        Rounds.run(args, ExceptionsAndLocks::round);
    }
}
