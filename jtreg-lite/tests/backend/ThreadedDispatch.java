/*
 * @test
 * @key stress
 * @summary An interpreter's loop keeps its state in registers, and each case has its own dispatch
 */
public class ThreadedDispatch {
    static final int PUSH = 0, ADD = 1, DOUBLE = 2, NEGATE = 3, SWAP = 4, HALT = 5;

    // @jit assembly "jmp [" >= 4
    // @jit lir "[rbp" = 0
    static int interpret(int[] code) {
        int top = 0;
        int below = 0;
        for (int pc = 0; ; ) {
            switch (code[pc++]) {
                case PUSH -> {
                    below = top;
                    top = code[pc++];
                }
                case ADD -> top += below;
                case DOUBLE -> top *= 2;
                case NEGATE -> top = -top;
                case SWAP -> {
                    int saved = top;
                    top = below;
                    below = saved;
                }
                default -> {
                    return top;
                }
            }
        }
    }

    public static void main(String[] args) {
        int[] code = {PUSH, 3, PUSH, 4, ADD, DOUBLE, SWAP, NEGATE, ADD, DOUBLE, NEGATE, SWAP, ADD, HALT};
        long sum = 0;
        for (int i = 0; i < 30_000; i++) {
            code[1] = i;
            sum += interpret(code);
        }
        System.out.println(sum);
    }
}
