/*
 * @test
 * @summary Objects that outlive no frame take no heap, and all others do.
 * @key stress
 * @run main/othervm StackAllocation
 */
public class StackAllocation {
    static class Link {
        int value;
        Link next;

        Link(int value, Link next) {
            this.value = value;
            this.next = next;
        }

        // @jit dontinline
        int own() {
            return value;
        }
    }

    interface Visitor {
        int visit(Link link);
    }

    static final class Reader implements Visitor {
        // @jit dontinline
        public int visit(Link link) {
            return link.own();
        }
    }

    static final class Writer implements Visitor {
        // @jit dontinline
        public int visit(Link link) {
            return link.value++;
        }
    }

    static Link published;

    // @jit dontinline
    static int sum(Link link) {
        return link == null ? 0 : link.value + sum(link.next);
    }

    // @jit dontinline
    static Link same(Link link) {
        return link;
    }

    // @jit dontinline
    static void publishNext(Link link, boolean really) {
        if (really) published = link.next;
    }

    // @jit dontinline
    static void connect(Link from, Link to) {
        from.next = to;
    }

    // @jit allocations = 0 unless -XX:-UseStackAllocation
    // @jit escape Link OnStack = 3
    // @jit escape Link ArgEscape = 3
    static int chain(int x) {
        return sum(same(new Link(x, new Link(2, new Link(3, null)))));
    }

    // @jit escape Link OnStack unless -XX:-UseStackAllocation
    static int guardedReceivers(Visitor visitor, int x) {
        Link link = new Link(x, null);
        return visitor.visit(link) + link.value;
    }

    // @jit escape int[] OnStack unless -XX:-UseStackAllocation
    static int variableIndex(int x) {
        int[] counts = new int[9];
        counts[x & 7] += x;
        return counts[x % 9];
    }

    // @jit escape long[] OnStack
    static long variableLength(int length) {
        long[] sums = new long[length];
        for (int i = 1; i < length; i++) sums[i] += sums[i - 1] + i;
        return sums[length - 1];
    }

    // @jit escape Link OnStack
    static int oneForEachTrip(int trips) {
        int total = 0;
        for (int i = 0; i < trips; i++) total += sum(new Link(i, null));
        return total;
    }

    // @jit not escape Link OnStack
    static int growingList(int trips) {
        Link list = null;
        for (int i = 0; i < trips; i++) list = new Link(i, list);
        return sum(list);
    }

    // @jit escape Link Kept
    static int keptByOlderObject(int trips) {
        Link[] slots = new Link[4];
        for (int i = 0; i < trips; i++) slots[i & 3] = new Link(i, null);
        return sum(slots[0]) + sum(slots[1]);
    }

    // @jit escape Link OnStack = 1
    // @jit escape Link GlobalEscape = 1
    static int contentsEscape(int x) {
        Link link = new Link(x, new Link(x + 1, null));
        publishNext(link, x < 0);
        return link.value;
    }

    // @jit not escape Link OnStack
    static void returnedAndPublished(int x) {
        published = same(new Link(x, null));
    }

    // @jit not escape Link OnStack
    static void storedByCallee(Link holder, int x) {
        connect(holder, new Link(x, null));
    }

    // @jit not escape Link OnStack
    static int heldByLongArray(int length, int x) {
        Link[] links = new Link[length];
        links[x % length] = new Link(x, null);
        return sum(links[0]);
    }

    public static void main(String[] args) {
        Visitor[] visitors = {new Reader(), new Writer()};
        Link holder = new Link(0, null);
        long total = 0;
        for (int i = 0; i < 20_000; i++) {
            returnedAndPublished(i);
            storedByCallee(holder, i);
            total += chain(i) + guardedReceivers(visitors[i & 1], i) + variableIndex(i) + variableLength(1 + i % 40);
            total += oneForEachTrip(i & 7) + growingList(i & 7) + keptByOlderObject(i & 15) + contentsEscape(i);
            total += heldByLongArray(1 + i % 100, i) + published.value + sum(holder);
        }
        System.out.println(total + contentsEscape(-5) + chain(1) + " " + published.value);
        System.out.println(oneForEachTrip(3_000_000));
    }
}
