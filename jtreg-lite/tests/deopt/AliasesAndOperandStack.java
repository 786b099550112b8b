/*
 * @test
 * @summary One virtual object held in two locals and on the operand stack, among long and double operands, stays one object.
 * @key stress
 * @run main/othervm -Xbatch -XX:CompileCommand=quiet -XX:CompileCommand=dontinline,AliasesAndOperandStack::test* AliasesAndOperandStack
 */
public class AliasesAndOperandStack {
    static final class Acc { long total; int hits; Acc next; }

    static int trip(boolean rare, int value) { return rare ? value + 1000 : value; }

    static long consume(long a, Acc first, double b, Acc second, int c, Acc other, float d, boolean rare) {
        first.hits++;
        if (rare) System.out.println("arguments a=" + a + " b=" + b + " c=" + c + " d=" + d + " same=" + (first == second) + " other=" + (first == other));
        return a + second.hits + other.hits + c + (long) b;
    }

    // @jit rematerialized Acc >= 2 unless -XX:-DoEscapeAnalysis
    static long testTwoLocals(int n, boolean rare) {
        Acc p = new Acc(), q = p, r = new Acc();
        p.total = n; r.total = n;
        if (rare) {
            q.total += 5;
            System.out.println("locals p==q " + (p == q) + " p==r " + (p == r) + " p=" + p.total + " r=" + r.total);
        }
        return p.total * 2 + r.total;
    }

    // The branch is in the middle of an argument list.
    // @jit rematerialized Acc
    static long testPendingArguments(int n, boolean rare) {
        Acc p = new Acc();
        return consume(n * 0x100000001L, p, n / 4.0, p, rare ? -n : n, new Acc(), 1.5f, rare);
    }

    // dup keeps the receiver and its old field value under the branch.
    // @jit rematerialized Acc
    static long testCompoundAssignment(int n, boolean rare) {
        Acc p = new Acc();
        p.total = 1L << 40;
        p.total += rare ? (p.total = 3) + n : n;
        if (rare) System.out.println("compound total=" + p.total);
        return p.total;
    }

    // The object is in no local at all.
    // @jit rematerialized Acc
    static long testStackOnly(int n, boolean rare) {
        return link(new Acc(), trip(rare, n), new Acc()).next.total;
    }

    static Acc link(Acc head, int n, Acc tail) { head.next = tail; tail.total = n; return head; }

    // @jit rematerialized long[]
    static long testArrayElement(int n, boolean rare) {
        long[] a = {n, n + 1L};
        long[] b = a;
        long old = a[1] += rare ? b[1]-- * 10 : 2;
        if (rare) System.out.println("element " + a[0] + " " + b[1] + " result " + old);
        return old + b[1];
    }

    // One slot holds a long, then a reference, then a double.
    // @jit rematerialized Acc
    static long testReusedSlots(int n, boolean rare) {
        long r;
        { long wide = n * 3L; r = wide; }
        { Acc p = new Acc(); p.total = r; if (rare) { Acc q = p; q.total++; } r = p.total; }
        { double d = r * 0.5; r += (long) d; }
        return r;
    }

    public static void main(String[] args) {
        long sum = 0;
        for (int n = 0; n < 30_000; n++) {
            sum += testTwoLocals(n, false) + testPendingArguments(n, false) + testCompoundAssignment(n, false)
                + testStackOnly(n, false) + testArrayElement(n, false) + testReusedSlots(n, false);
        }
        System.out.println("warm-up " + sum);
        System.out.println("two locals " + testTwoLocals(11, true));
        System.out.println("stack only " + testStackOnly(44, true));
        System.out.println("pending " + testPendingArguments(22, true));
        System.out.println("compound " + testCompoundAssignment(33, true));
        System.out.println("element " + testArrayElement(55, true));
        System.out.println("slots " + testReusedSlots(66, true));
    }
}
