/*
 * @test
 * @summary Concurrent markings alone free dead data, clear references and unload classes, and keep what threads move about.
 * @key no-compare
 * @requires vm.flagless
 * @library /lib
 * @run main/othervm ConcurrentMarkings
 */
import java.lang.ref.*;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.util.*;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicReferenceArray;

public class ConcurrentMarkings {
    public static class Plugin {}

    static class Parcel {
        final int number;
        final byte[] contents;

        Parcel(int number) {
            this.number = number;
            contents = new byte[1 + number % 3000];
            contents[contents.length - 1] = (byte) number;
        }

        Parcel checked() {
            check(contents.length == 1 + number % 3000 && contents[contents.length - 1] == (byte) number, "damaged");
            return this;
        }
    }

    static void check(boolean condition, String otherwise) {
        if (!condition) throw new AssertionError(otherwise);
    }

    static final int PARCELS = 20_000;
    static final AtomicReferenceArray<Parcel> SHELF = new AtomicReferenceArray<>(PARCELS);
    static final CountDownLatch FINALIZED = new CountDownLatch(1);

    /** Passes parcels from place to place, and renews every other. Returns the one that is left in its hand. */
    static Parcel shuffle(Parcel hand, int seed) {
        SplittableRandom random = new SplittableRandom(seed);
        for (int i = 0; i < 40_000; i++) {
            hand = SHELF.getAndSet(random.nextInt(PARCELS), i % 2 == 0 ? hand : new Parcel(hand.number)).checked();
        }
        return hand;
    }

    static void shuffleInTwoThreads(Parcel[] hands, int round) throws InterruptedException {
        Thread other = new Thread(() -> hands[0] = shuffle(hands[0], 2 * round));
        other.start();
        hands[1] = shuffle(hands[1], 2 * round + 1);
        other.join();
    }

    @SuppressWarnings("removal")
    static List<Object> makeDoomed() throws Exception {
        URL classes = Path.of(ConcurrentMarkings.class.getProtectionDomain().getCodeSource().getLocation().toURI()).toUri().toURL();
        Class<?> plugin = new URLClassLoader(new URL[] {classes}, null).loadClass(Plugin.class.getName());
        Object finalizable = new Object() {
            @Override
            protected void finalize() { FINALIZED.countDown(); }
        };
        return new ArrayList<>(List.of(plugin, finalizable, ("interned " + System.nanoTime()).intern(), new byte[8 << 20]));
    }

    static void work() throws Exception {
        for (int i = 0; i < PARCELS; i++) SHELF.set(i, new Parcel(i));
        Parcel[] hands = {new Parcel(PARCELS), new Parcel(PARCELS + 1)};
        List<Object> doomed = makeDoomed();
        List<WeakReference<Object>> watchers = doomed.stream().map(each -> new WeakReference<>(each)).toList();
        shuffleInTwoThreads(hands, 0);
        check(watchers.stream().noneMatch(each -> each.refersTo(null)), "cleared too early");
        doomed.clear();
        for (int round = 1; round < 5 || FINALIZED.getCount() != 0 || !watchers.stream().allMatch(each -> each.refersTo(null)); round++) {
            check(round < 200, "never collected");
            shuffleInTwoThreads(hands, round);
        }
        BitSet seen = new BitSet();
        for (int i = 0; i < PARCELS; i++) seen.set(SHELF.get(i).checked().number);
        for (Parcel hand : hands) seen.set(hand.number);
        System.out.println(seen.cardinality() + " parcels");
    }

    public static void main(String[] args) throws Exception {
        if (args.length != 0) {
            work();
            return;
        }
        String log = ChildVm.run("-Xmx400m", "-XX:MaxGCPauseMillis=1", "-XX:ParallelGCThreads=3", "-Xlog:gc,class+unload", "ConcurrentMarkings", "work")
                .requireSuccess().require("20002 parcels").require("Pause Mark End").require("unloading class ConcurrentMarkings$Plugin").output();
        check(!log.contains("Pause Full"), log);
        ChildVm.run("-XX:MaxGCPauseMillis=0", "ConcurrentMarkings").require("MaxGCPauseMillis");
    }
}
