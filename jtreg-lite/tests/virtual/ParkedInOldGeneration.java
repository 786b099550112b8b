/*
 * @test
 * @summary Threads whose frames have grown old trade objects and park again, through young and full collections.
 * @requires jdk.version.major >= 21
 * @library lib
 * @run main/othervm -Xmx48m -Xmn4m -Djdk.virtualThreadScheduler.parallelism=2 ParkedInOldGeneration
 */
import java.util.concurrent.atomic.AtomicReferenceArray;

public class ParkedInOldGeneration {
    record Parcel(int number, int[] contents, String label) {
        Parcel(int number) { this(number, new int[] {number, ~number}, "parcel " + number); }

        boolean isIntact() { return contents[0] == number && contents[1] == ~number && label.equals("parcel " + number); }
    }

    static final int THREADS = 1000;
    static final AtomicReferenceArray<Parcel> SHELF = new AtomicReferenceArray<>(64);
    /** Lives long enough to be promoted, and then dies. */
    static final byte[][] BALLAST = new byte[12_000][];

    /** Each frame is the only holder of a parcel that it has taken from the shelf. */
    static int carry(int depth, int turn) {
        Parcel taken = SHELF.getAndSet(turn * 7 + depth & 63, new Parcel(turn));
        BALLAST[(turn * 5 + depth) % BALLAST.length] = new byte[1000];
        if (depth % 2 == 0) Thread.yield();
        int broken = depth == 0 ? 0 : carry(depth - 1, turn);
        return broken + (taken == null || taken.isIntact() ? 0 : 1);
    }

    public static void main(String[] args) throws Exception {
        System.out.println(Virtual.callMany(THREADS, id -> () -> {
            int broken = 0;
            for (int round = 0; round < 30; round++) broken += carry(4, round * THREADS + id);
            return broken;
        }).stream().mapToInt(Integer::intValue).sum() + " broken parcels");
    }
}
