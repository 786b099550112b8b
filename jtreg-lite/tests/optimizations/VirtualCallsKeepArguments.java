/*
 * @test
 * @summary An argument of a call with many targets stays on the stack while all of them keep it to themselves, and no longer.
 * @key stress
 * @run main/othervm VirtualCallsKeepArguments
 */
public class VirtualCallsKeepArguments {
    static final class Point {
        int x, y;

        Point(int x, int y) {
            this.x = x;
            this.y = y;
        }
    }

    interface Measure { int of(Point point); }

    abstract static class Step { abstract Point take(Point point); }

    interface Keeper { void see(Point point); }

    static Point kept;

    // So many that no class takes a tenth of the calls.
    static Measure[] measures() {
        return new Measure[] {p -> p.x, p -> p.y, p -> p.x + p.y, p -> p.x - p.y, p -> p.x * p.y, p -> p.x++, p -> ++p.y,
                p -> p.x ^ p.y, p -> p.x & p.y, p -> p.x | p.y, p -> -p.x, p -> -p.y};
    }

    static Keeper[] keepers() {
        return new Keeper[] {p -> p.x++, p -> p.y++, p -> p.x--, p -> p.y--, p -> p.x = 0, p -> p.y = 0, p -> p.x = 1,
                p -> p.y = 1, p -> p.x = 2, p -> p.y = 2, p -> p.x = 3, p -> kept = p};
    }

    static class Stay extends Step {
        // @jit dontinline
        Point take(Point point) { return point; }
    }

    static class Move extends Step {
        // @jit dontinline
        Point take(Point point) {
            point.x++;
            return null;
        }
    }

    static class Late implements Measure {
        public int of(Point point) {
            kept = point;
            return 0;
        }

        // @jit dontinline
        static Measure make() { return new Late(); }
    }

    // @jit dontinline
    static Measure choose(Measure[] measures, int i) { return i >= 0 ? measures[i % measures.length] : Late.make(); }

    // The class that lets it escape is loaded between the allocation and the call.
    // @jit escape Point OnStack unless -XX:-UseStackAllocation
    // @jit called *::of "virtual call"
    // @jit dontinline
    static int throughInterface(Measure[] measures, int i) {
        Point point = new Point(i, 3);
        int first = measures[0].of(point) + measures[i & 7].of(point);
        return first + choose(measures, i).of(point) + point.x;
    }

    // @jit not escape Point OnStack
    // @jit dontinline
    static void oneTargetKeepsIt(Keeper keeper, int i) { keeper.see(new Point(i, i)); }

    // @jit not escape Point OnStack
    // @jit dontinline
    static void oneTargetReturnsIt(Step step, int i) {
        Point result = step.take(new Point(i, i));
        if (result != null) kept = result;
    }

    public static void main(String[] args) {
        Measure[] measures = measures();
        Keeper[] keepers = keepers();
        Step[] steps = {new Stay(), new Move()};
        long total = 0;
        for (int i = 0; i < 30_000; i++) {
            total += throughInterface(measures, i);
            oneTargetReturnsIt(steps[i & 1], i);
            oneTargetKeepsIt(keepers[i % keepers.length], i);
            total += kept.x;
        }
        total += throughInterface(measures, -8);
        Point escaped = kept;
        for (int i = 0; i < 1000; i++) total += throughInterface(measures, i);
        System.gc();
        System.out.println(total + " " + escaped.x + " " + escaped.y);
    }
}
