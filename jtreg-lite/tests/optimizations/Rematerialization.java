/*
 * @test
 * @summary Deoptimization puts each replaced object on the heap once, with its fields, its identity and its locks.
 * @key stress
 * @run main/othervm Rematerialization
 */
public class Rematerialization {
    static final class Node {
        Node next;
        long weight;
        double share;
        byte small;
    }

    static final Node EXISTING = new Node();

    // @jit allocations = 0
    // @jit rematerialized Node = 2 unless -XX:-EliminateAllocations
    // @jit rematerialized Node[] = 1
    static long cycle(int x) {
        Node first = new Node();
        Node second = new Node();
        Node[] both = {first, second, first};
        first.next = second;
        second.next = first;
        first.weight = x * 0x1_0000_0001L;
        second.share = x / 8.0;
        second.small = (byte) (x - 200);
        if (x < 0) {
            System.out.println((both[0] == both[2]) + " " + (first.next.next == first) + " " + (both[1] == second));
            System.out.println(first.weight + " " + second.share + " " + second.small);
        }
        return both[2].weight;
    }

    // @jit allocations = 0
    // @jit relocked Node = 2 unless -XX:-DoEscapeAnalysis
    static long locked(int x) {
        Node node = new Node();
        synchronized (node) {
            synchronized (node) {
                node.weight = x;
                if (x < 0) node.notifyAll();
            }
            if (x < 0) System.out.println("held: " + Thread.holdsLock(node));
        }
        if (x < 0) System.out.println("held afterwards: " + Thread.holdsLock(node));
        return node.weight;
    }

    // @jit allocations = 0
    // @jit deoptimized unstable_if
    static int cachedBox(int x) {
        Integer box = x;
        if (x < 0) System.out.println("from the cache: " + isCached(box, x));
        return box;
    }

    static boolean isCached(Integer box, int x) {
        return box == Integer.valueOf(x);
    }

    // @jit allocations = 0
    // @jit rematerialized Node = 1
    static long chosenNew(int x) {
        Node node = (x & 1) == 0 ? EXISTING : new Node();
        for (int rest = x & 0xff; rest > 0; rest >>= 1) node.weight++;
        if (x < 0) System.out.println("is the existing one: " + (node == EXISTING));
        return node.weight;
    }

    // @jit allocations = 0
    // @jit deoptimized unstable_if
    // @jit not rematerialized
    static long chosenExisting(int x) {
        Node node = (x & 1) == 0 ? EXISTING : new Node();
        for (int rest = x & 0xff; rest > 0; rest >>= 1) node.weight++;
        if (x < 0) System.out.println("is the existing one: " + (node == EXISTING));
        return node.weight;
    }

    public static void main(String[] args) {
        long total = 0;
        for (int i = 0; i < 20_000; i++) total += cycle(i) + locked(i) + cachedBox(i) + chosenNew(i) + chosenExisting(i);
        System.out.println(total + cycle(-3) + locked(-4) + cachedBox(-5) + chosenNew(-7) + chosenExisting(-8));
    }
}
