/*
 * @test
 * @summary Virtual objects that point at each other come back with the same shape: chain, diamond, ring, self loop.
 * @key stress
 * @run main/othervm -Xbatch -XX:CompileCommand=quiet -XX:CompileCommand=dontinline,NestedAndCyclic::test* NestedAndCyclic
 */
public class NestedAndCyclic {
    static final class Node {
        int id; Node left, right;
        Node(int id, Node left, Node right) { this.id = id; this.left = left; this.right = right; }
    }

    static final Node REAL = new Node(-1, null, null);

    // @jit rematerialized Node >= 4 unless -XX:-DoEscapeAnalysis
    static int testChain(int n, boolean rare) {
        Node top = new Node(n, new Node(n + 1, new Node(n + 2, new Node(n + 3, REAL, null), null), null), null);
        if (rare) {
            for (Node p = top; p != null; p = p.left) System.out.println("chain id=" + p.id + " real=" + (p == REAL));
        }
        return top.left.left.left.id;
    }

    // @jit rematerialized Node >= 5
    static int testDiamond(int n, boolean rare) {
        Node bottom = new Node(n, null, null);
        Node twin = new Node(n, null, null);
        Node top = new Node(1, new Node(2, bottom, twin), new Node(3, twin, bottom));
        if (rare) {
            System.out.println("diamond shared=" + (top.left.left == top.right.right)
                + " twinShared=" + (top.left.right == top.right.left) + " twinsMerged=" + (top.left.left == top.left.right));
            top.left.left.id += 1000;
        }
        return top.right.right.id * 3 + top.right.left.id;
    }

    // @jit rematerialized Node >= 3
    static int testRing(int n, boolean rare) {
        Node a = new Node(n, null, null), b = new Node(n * 2, a, null), c = new Node(n * 3, b, a);
        a.left = c; a.right = b; b.right = c;
        if (rare) {
            System.out.println("ring forward=" + (a.right.right.right == a) + " backward=" + (a.left.left.left == a)
                + " ids=" + a.id + "," + a.right.id + "," + a.left.id);
            a.right.right.id = 7;
        }
        return a.id + b.id + c.id;
    }

    // @jit rematerialized Node >= 2
    static int testSelf(int n, boolean rare) {
        Node a = new Node(n, null, null);
        a.left = a;
        a.right = new Node(n + 1, a, null);
        a.right.right = a.right;
        if (rare) {
            System.out.println("self a=" + (a.left == a) + " b=" + (a.right.right == a.right) + " back=" + (a.right.left == a));
            a.left.left.right.left.id = -5;
        }
        return a.id;
    }

    // The link is cut before the branch: the old target must not come back in the field.
    // @jit rematerialized Node >= 3
    static int testRelinked(int n, boolean rare) {
        Node old = new Node(n, null, null), fresh = new Node(n + 9, null, null), holder = new Node(0, old, fresh);
        Node t = holder.left; holder.left = holder.right; holder.right = null;
        t.id++;
        if (rare) System.out.println("relinked left=" + holder.left.id + " right=" + holder.right + " t==old " + (t == old) + " old=" + old.id);
        return holder.left.id + t.id;
    }

    public static void main(String[] args) {
        long sum = 0;
        for (int n = 0; n < 30_000; n++) {
            sum += testChain(n, false) + testDiamond(n, false) + testRing(n, false) + testSelf(n, false) + testRelinked(n, false);
        }
        System.out.println("warm-up " + sum);
        System.out.println("chain " + testChain(10, true));
        System.out.println("diamond " + testDiamond(20, true));
        System.out.println("ring " + testRing(30, true));
        System.out.println("self " + testSelf(40, true));
        System.out.println("relinked " + testRelinked(50, true));
    }
}
