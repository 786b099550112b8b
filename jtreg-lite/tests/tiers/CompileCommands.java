/*
 * @test
 * @summary compileonly lets callees be inlined, a blackhole keeps its arguments with no call, and no rule goes by a method's bare name.
 * @run main/othervm -XX:CompileCommand=quiet -XX:CompileCommand=compileonly,CompileCommands::*
 *      -XX:+UnlockExperimentalVMOptions -XX:CompileCommand=blackhole,CompileCommands::consume CompileCommands
 */
public class CompileCommands {
    record Point(int x, int y) {}

    static class Helper {
        static int thrice(int x) { return 3 * x; }
    }

    // @jit inlined Helper::thrice
    static int caller(int x) { return Helper.thrice(x); }

    // @jit tier 4
    static int executePrivileged(int x) { return x + 1; }

    static void consume(Object object) {}
    static void consume(long number, double real, int constant) {}

    // @jit allocations = 1
    // @jit nodes Mul = 2
    // @jit not nodes Call
    static void measured(int x) {
        consume(new Point(x, x));
        consume((long) x * x, x * 0.3, 7);
    }

    public static void main(String[] args) {
        long total = 0;
        for (int i = 0; i < 20_000; i++) {
            total += caller(i) + executePrivileged(i);
            measured(i);
        }
        System.out.println(total);
    }
}
