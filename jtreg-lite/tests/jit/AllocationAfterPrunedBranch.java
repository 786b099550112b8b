/*
 * @test
 * @summary An allocation that has moved behind a pruned branch deoptimizes to the side that was taken.
 * @run main/othervm -Xbatch -XX:-UseStackAllocation -XX:+DeoptimizeALot -XX:StressInterval=20 AllocationAfterPrunedBranch
 */
public class AllocationAfterPrunedBranch {
    // The masked index needs no range check, so the pruned branch is the last thing before the array must exist.
    // @jit escape int[] Sunk
    static int pick(int i, boolean rare, boolean never) {
        int[] values = {i, 2, 3, 4};
        if (!rare) return 0;
        if (never) return -1;
        return values[i & 3];
    }

    public static void main(String[] args) {
        int wrong = 0;
        for (int i = 0; i < 40_000; i++) {
            if (pick(i, i % 3 == 0, false) < 0) wrong++;
        }
        System.out.println("wrong: " + wrong);
    }
}
