/*
 * @test
 * @summary A virtual thread that has no memory for its frames keeps its carrier, and goes on.
 * @key no-compare
 * @requires jdk.version.major >= 25 & vm.flagless
 * @run main/othervm -Xmx32m YieldWithFullHeap
 */
public class YieldWithFullHeap {
    static Object[] ballast;

    static int descend(int depth) {
        if (depth > 0) return descend(depth - 1) + 1;
        try {
            while (true) ballast = new Object[] {ballast, new byte[1000]};
        } catch (OutOfMemoryError full) {
            for (int i = 0; i < 10; i++) ballast = (Object[]) ballast[0];
        }
        Thread.yield();
        ballast = null;
        return 0;
    }

    public static void main(String[] args) throws Exception {
        int[] result = new int[1];
        Thread.startVirtualThread(() -> {
            Thread.yield();
            result[0] = descend(5000);
        }).join();
        if (result[0] != 5000) throw new AssertionError("the thread did not get past its yield");
    }
}
