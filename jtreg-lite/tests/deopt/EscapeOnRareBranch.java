/*
 * @test
 * @summary An object escapes on a compiled rare branch only; deoptimization afterwards uses the escaped object, never a second copy.
 * @key stress
 * @run main/othervm -Xbatch -XX:CompileCommand=quiet -XX:CompileCommand=dontinline,EscapeOnRareBranch::test* -XX:CompileCommand=dontinline,EscapeOnRareBranch::opaque* EscapeOnRareBranch
 */
public class EscapeOnRareBranch {
    static final class Item { int v; Item child; Item(int v) { this.v = v; } }

    static Item published;
    static int lockedSeen;

    static void opaqueMutate() { if (published != null) published.v += 1000; }
    static void opaqueInspect(Item i) { if (Thread.holdsLock(i)) lockedSeen++; published = i; }

    static int escapeThenTrap(int n, boolean escape, boolean trap) {
        Item i = new Item(n);
        if (escape) published = i;
        i.v++;
        opaqueMutate();
        if (trap) System.out.println("  v=" + i.v + " published=" + (published == i));
        return i.v;
    }

    // @jit deoptimized
    static int testEscaped(int n, boolean escape, boolean trap) { return escapeThenTrap(n, escape, trap); }
    // @jit rematerialized Item unless -XX:-DoEscapeAnalysis
    static int testNotEscaped(int n, boolean escape, boolean trap) { return escapeThenTrap(n, escape, trap); }

    // @jit rematerialized Item
    static int testChildEscapes(int n, boolean escape, boolean trap) {
        Item parent = new Item(n);
        parent.child = new Item(n * 2);
        if (escape) { published = parent.child; opaqueMutate(); }
        if (trap) System.out.println("  parent=" + parent.v + " child=" + parent.child.v + " published=" + (published == parent.child));
        return parent.v + parent.child.v;
    }

    // @jit deoptimized
    static int testParentEscapes(int n, boolean escape, boolean trap) {
        Item child = new Item(n), parent = new Item(0);
        parent.child = child;
        child.child = parent;
        if (escape) published = parent;
        child.v += 7;
        if (trap) System.out.println("  through the heap=" + published.child.v + " cycle=" + (published.child.child == published) + " child=" + (published.child == child));
        return child.v;
    }

    // @jit deoptimized
    static int testEscapesLocked(int n, boolean escape, boolean trap) {
        Item i = new Item(n);
        Item[] again = {i};
        synchronized (i) {
            synchronized (again[0]) { if (escape) opaqueInspect(i); }
            if (trap) System.out.println("  still locked=" + Thread.holdsLock(published) + " same=" + (published == i));
            i.v++;
        }
        return i.v;
    }

    // @jit deoptimized
    static int testEscapesInLoop(int n, int escapeAt, int trapAt) {
        Item i = new Item(n);
        for (int k = 0; k < 6; k++) {
            if (k == escapeAt) published = i;
            i.v += k;
            if (k == trapAt) System.out.println("  k=" + k + " local=" + i.v + " heap=" + published.v);
        }
        return i.v;
    }

    public static void main(String[] args) {
        long sum = 0;
        for (int n = 0; n < 30_000; n++) {
            boolean escape = n % 64 == 0;
            sum += testEscaped(n, escape, false) + testNotEscaped(n, escape, false) + testChildEscapes(n, escape, false)
                + testParentEscapes(n, escape, false) + testEscapesLocked(n, escape, false) + testEscapesInLoop(n, escape ? n % 5 : -1, -1);
            sum += published.v;
        }
        System.out.println("warm-up " + sum + " seen locked " + lockedSeen);
        System.out.println("escaped " + testEscaped(1, true, true));
        System.out.println("not escaped " + testNotEscaped(2, false, true) + " earlier one " + published.v);
        System.out.println("child " + testChildEscapes(3, true, true));
        System.out.println("parent " + testParentEscapes(4, true, true));
        System.out.println("locked " + testEscapesLocked(5, true, true) + " released=" + !Thread.holdsLock(published));
        System.out.println("loop " + testEscapesInLoop(6, 2, 4) + " heap " + published.v);
    }
}
