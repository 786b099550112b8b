/**
 * An object that never leaves publish(): at tier 4 the method is an add and a store.
 *
 * <pre>scripts/run -Xbatch -XX:+PrintEliminateAllocations -XX:CompileCommand=print,Vanish::publish examples/Vanish.java</pre>
 */
public class Vanish {
    static final class Point {
        private final int x;
        private final int y;

        Point(int x, int y) {
            this.x = x;
            this.y = y;
        }

        int getX() {
            return x;
        }
    }

    static int result;

    static void publish(int x) {
        Point point = new Point(x + 2, 42);
        result = point.getX();
    }

    public static void main(String[] args) {
        for (int i = 0; i < 30_000; i++) {
            publish(i);
        }
        System.out.println("result " + result);
    }
}
