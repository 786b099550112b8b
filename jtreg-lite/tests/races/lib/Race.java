import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.IntConsumer;
import java.util.function.Predicate;
import java.util.function.Supplier;

/** Races two threads, in the manner of jcstress. A race lasts long enough for its actors to reach the highest tier. */
public class Race {
    static final int ROUNDS = 24, STATES = 1_500, SPINS_BEFORE_YIELDING = 2_000;

    /** Both actors run once on each of many fresh states, at about the same moment. */
    public static <S> void of(String name, Supplier<S> fresh, Consumer<S> one, Consumer<S> other, Predicate<S> isForbidden) {
        List<S> states = new ArrayList<>();
        for (int i = 0; i < ROUNDS * STATES; i++) states.add(fresh.get());
        AtomicInteger arrivals = new AtomicInteger();
        together(() -> act(one, states, arrivals), () -> act(other, states, arrivals));
        report(name, states.stream().anyMatch(isForbidden));
    }

    /** The reader looks at what they share for as long as the writer changes it. */
    public static void watching(String name, int writes, IntConsumer writer, BooleanSupplier seesForbidden) {
        AtomicBoolean hasStarted = new AtomicBoolean(), isOver = new AtomicBoolean(), hasSeen = new AtomicBoolean();
        together(() -> {
            await(hasStarted::get);
            for (int i = 0; i < writes; i++) writer.accept(i);
            isOver.set(true);
        }, () -> {
            hasStarted.set(true);
            do {
                if (seesForbidden.getAsBoolean()) hasSeen.set(true);
            } while (!isOver.get());
        });
        report(name, hasSeen.get());
    }

    public static void together(Runnable one, Runnable other) {
        Thread second = new Thread(other);
        second.setDaemon(true);
        second.setUncaughtExceptionHandler((thread, error) -> {
            error.printStackTrace();
            System.exit(1);
        });
        second.start();
        one.run();
        try {
            second.join();
        } catch (InterruptedException e) {
            throw new AssertionError(e);
        }
    }

    private static <S> void act(Consumer<S> actor, List<S> states, AtomicInteger arrivals) {
        for (int round = 0; round < ROUNDS; round++) {
            int bothArrived = 2 * (round + 1);
            arrivals.incrementAndGet();
            await(() -> arrivals.get() >= bothArrived);
            for (int i = round * STATES; i < (round + 1) * STATES; i++) actor.accept(states.get(i));
        }
    }

    private static void await(BooleanSupplier condition) {
        for (int spins = 0; !condition.getAsBoolean(); spins++) {
            if (spins > SPINS_BEFORE_YIELDING) Thread.yield();
        }
    }

    private static void report(String name, boolean sawForbidden) {
        System.out.println(name + ": " + (sawForbidden ? "FORBIDDEN OUTCOME" : "as allowed"));
    }
}
