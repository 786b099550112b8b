/*
 * @test
 * @summary Objects that C2 has taken apart, or would put on the stack, and locks that it has removed, last across a yield.
 * @key stress
 * @requires jdk.version.major >= 21
 * @library lib
 * @run main/othervm -Djdk.virtualThreadScheduler.parallelism=3 OptimizedFrames
 */
public class OptimizedFrames {
    static final class Account {
        long balance;
        double rate;
        String owner;
        Account partner;

        Account(int seed) {
            balance = seed;
            rate = seed / 8.0;
        }
    }

    static final int CALLS = 20_000;
    static volatile Object escaped;

    // @jit dontinline
    static void pause(int turn) {
        if (turn % 256 == 0) Thread.yield();
        if (turn == CALLS) System.gc();
    }

    // @jit escape Account Eliminated = 2 unless -XX:-EliminateAllocations
    // @jit rematerialized Account >= 2
    static long takenApart(int turn, String owner) {
        Account first = new Account(turn), second = new Account(-turn);
        first.partner = second;
        second.partner = first;
        second.owner = owner;
        pause(turn);
        if (turn == CALLS) escaped = first;
        return first.partner.partner.balance + (long) second.rate + second.owner.length();
    }

    // @jit dontinline
    static void credit(Account account, int turn) {
        account.balance += 5;
        pause(turn);
        account.balance += account.owner.length();
    }

    // @jit escape Account OnStack unless -XX:-UseStackAllocation
    static long lentToCallee(int turn, String owner) {
        Account account = new Account(turn);
        account.owner = owner;
        credit(account, turn);
        return account.balance;
    }

    // @jit unlocked unshared
    // @jit relocked Account
    static long privatelyLocked(int turn) {
        Account account = new Account(turn);
        synchronized (account) {
            pause(turn);
            if (turn == CALLS) {
                escaped = account;
                pause(0);
                return Thread.holdsLock(account) ? 1 : -1_000_000;
            }
            return account.balance;
        }
    }

    static long run(int from, int to) {
        long sum = 0;
        for (int turn = from; turn < to; turn++) {
            String owner = Integer.toString(turn);
            sum = sum * 31 + takenApart(turn, owner) + lentToCallee(turn, owner) + privatelyLocked(turn);
        }
        return sum;
    }

    public static void main(String[] args) throws Exception {
        System.out.println(run(0, CALLS));
        System.out.println(Virtual.callMany(4, i -> () -> run(i * 1000, 5000)));
        System.out.println(Virtual.call(() -> run(CALLS, CALLS + 1)));
        synchronized (escaped) {
            System.out.println(((Account) escaped).balance);
        }
    }
}
