/*
 * @test
 * @summary A callee whose own code is large is called, unless it is large only by its calls and runs on most calls.
 * @run main/othervm -XX:InlineSmallCode=40 CompiledCallees
 */
public class CompiledCallees {
    static int a, b;

    static int mix(int x) {
        a = a * 31 + b / (x | 1) + x; b = b * 37 + a / (x | 2) + x; a = a * 41 + b / (x | 4) + x;
        return a + b;
    }

    static int step(int x) { return a = a * 31 + b / (x | 1); }

    static int dispatch(int x) { return step(x) + step(x + 1) + step(x + 2); }

    // @jit called CompiledCallees::mix "already compiled into a big method"
    static int callsLarge(int x) { return mix(x); }

    // @jit inlined CompiledCallees::dispatch
    static int usually(int x) { return dispatch(x); }

    // @jit called CompiledCallees::dispatch "already compiled into a big method"
    static int seldom(int x) { return x % 16 == 0 ? dispatch(x) : x; }

    public static void main(String[] args) {
        long sum = 0;
        for (int i = 0; i < 20_000; i++) sum += mix(i) + dispatch(i);
        for (int i = 0; i < 20_000; i++) sum += callsLarge(i) + usually(i) + seldom(i);
        System.out.println(sum);
    }
}
