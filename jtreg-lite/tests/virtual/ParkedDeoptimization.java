/*
 * @test
 * @summary Compiled frames of parked virtual threads show in stack traces, and see a new subclass, call site target or branch when resumed.
 * @key stress
 * @requires jdk.version.major >= 21
 * @run main/othervm ParkedDeoptimization
 */
import java.lang.invoke.*;
import java.util.*;
import java.util.concurrent.*;
import java.util.concurrent.atomic.*;
import java.util.concurrent.locks.LockSupport;

public class ParkedDeoptimization {
    static final int THREADS = 6, CALLS = 120_000;

    interface Kernel { long call(int turn) throws Throwable; }
    interface Change { void make() throws Throwable; }

    static class Tariff {
        int price(int units) { return units * 2; }
    }

    /** Loaded by name, so that not even the verifier sees it early. */
    static class NightTariff extends Tariff {
        @Override int price(int units) { return -units; }
    }

    static final class Account {
        long balance;
        Account partner;
        Account(long balance) { this.balance = balance; }
    }

    static final MutableCallSite SITE = new MutableCallSite(MethodHandles.constant(int.class, 3));
    static final MethodHandle FACTOR = SITE.dynamicInvoker();
    static final SwitchPoint POINT = new SwitchPoint();
    static final MethodHandle OFFSET = POINT.guardWithTest(MethodHandles.constant(int.class, 10), MethodHandles.constant(int.class, 7000));
    static Tariff tariff = new Tariff();
    static Object unit = 1;
    static boolean audit;
    static volatile boolean resumed;
    static final AtomicInteger ARRIVED = new AtomicInteger();
    static final Queue<Account> AUDITED = new ConcurrentLinkedQueue<>();

    /** Yields now and then, so that the compilers see the path. On the last turn it stays parked. */
    static void gate(int turn) {
        if ((turn & 255) == 0) block(turn == CALLS / 256 * 256);
    }

    static void block(boolean last) {
        if (last) ARRIVED.incrementAndGet();
        else LockSupport.unpark(Thread.currentThread());
        do LockSupport.park(); while (last && !resumed);
        Thread.yield();
    }

    static long newSubclass(int turn) {
        Account mine = new Account(turn), theirs = new Account(tariff.price(5));
        mine.partner = theirs;
        theirs.partner = mine;
        gate(turn);
        return mine.partner.balance + theirs.partner.balance + tariff.price(turn);
    }

    static long newTarget(int turn) throws Throwable {
        double before = (int) FACTOR.invokeExact() + 0.5;
        int[] pair = {turn, (int) OFFSET.invokeExact()};
        gate(turn);
        return (long) (before * 2) + (long) pair[0] * (int) FACTOR.invokeExact() + pair[1] + (int) OFFSET.invokeExact();
    }

    static long newBranch(int turn) {
        Account account = new Account(turn);
        account.partner = account;
        gate(turn);
        if (audit && turn % 256 == 0) AUDITED.add(account);
        return account.balance + unit.hashCode();
    }

    /** Every level is a frame that the change invalidates, and each but the last has to yield again afterwards. */
    static long nested(int turn, int depth) throws Throwable {
        Account account = new Account((int) FACTOR.invokeExact());
        long below = 0;
        if (depth == 0) gate(turn);
        else below = nested(turn, depth - 1);
        if ((turn & 255) == 0) Thread.yield();
        return below * 3 + account.balance + (int) FACTOR.invokeExact();
    }

    static long loop(Kernel kernel) throws Throwable {
        long sum = 0;
        for (int turn = 1; turn <= CALLS; turn++) sum += kernel.call(turn);
        return sum;
    }

    static String trace(Thread thread) {
        StringJoiner text = new StringJoiner(" ");
        for (StackTraceElement element : thread.getStackTrace()) {
            if (element.getClassName().contains("ForkJoin") || element.getClassName().contains("Continuation")) text.add("CARRIER");
            if (element.getClassName().equals("ParkedDeoptimization") && !element.getMethodName().startsWith("lambda")) {
                text.add(element.getMethodName() + ":" + element.getLineNumber());
            }
        }
        return text.toString();
    }

    static void scenario(String name, Kernel kernel, Change change) throws Throwable {
        resumed = false;
        ARRIVED.set(0);
        long[] sums = new long[THREADS];
        List<Thread> threads = new ArrayList<>();
        for (int i = 0; i < THREADS; i++) {
            int index = i;
            threads.add(Thread.startVirtualThread(() -> {
                try {
                    sums[index] = loop(kernel);
                } catch (Throwable e) {
                    System.out.println("failed: " + e);
                }
            }));
        }
        while (ARRIVED.get() < THREADS) Thread.sleep(1);
        for (Thread thread : threads) while (thread.getState() != Thread.State.WAITING) Thread.sleep(1);
        Set<String> traces = new TreeSet<>();
        for (Thread thread : threads) traces.add(trace(thread));
        change.make();
        System.gc();
        for (Thread thread : threads) traces.add(trace(thread));
        resumed = true;
        for (Thread thread : threads) LockSupport.unpark(thread);
        for (Thread thread : threads) thread.join();
        System.out.println(name + " " + Arrays.stream(sums).distinct().boxed().toList() + "\n  parked at " + traces);
    }

    public static void main(String[] args) throws Throwable {
        scenario("subclass", ParkedDeoptimization::newSubclass,
                () -> tariff = (Tariff) Class.forName("ParkedDeoptimization$NightTariff").getDeclaredConstructor().newInstance());
        scenario("call site", ParkedDeoptimization::newTarget, () -> {
            SITE.setTarget(MethodHandles.constant(int.class, -50));
            MutableCallSite.syncAll(new MutableCallSite[] {SITE});
            SwitchPoint.invalidateAll(new SwitchPoint[] {POINT});
        });
        scenario("branch", ParkedDeoptimization::newBranch, () -> {
            audit = true;
            unit = "metre";
        });
        System.out.println("audited " + AUDITED.stream().map(account -> account.balance + "/" + (account.partner == account)).toList());
        scenario("nested", turn -> nested(turn, 5), () -> {
            SITE.setTarget(MethodHandles.constant(int.class, 1_000));
            MutableCallSite.syncAll(new MutableCallSite[] {SITE});
        });
    }
}
