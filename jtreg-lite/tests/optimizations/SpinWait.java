/*
 * @test
 * @summary Thread.onSpinWait is the processor's hint, and a trivial method is called an accessor only if it is one.
 */
public class SpinWait {
    int turns = 1;

    int turns() { return turns; }
    static int two() { return 2; }

    // @jit lir "Pause"
    // @jit inlined SpinWait::turns "accessor"
    // @jit inlined SpinWait::two "inline (hot)"
    int spin() {
        Thread.onSpinWait();
        return turns() + two();
    }

    public static void main(String[] args) {
        SpinWait waiter = new SpinWait();
        int total = 0;
        for (int i = 0; i < 20_000; i++) total += waiter.spin();
        System.out.println(total);
    }
}
