/*
 * @test
 * @summary A loop on a plain flag is a poll and a jump, in which the VM can still collect and exit; one on a volatile flag reads it.
 * @comment The loops do not run before they are compiled, so they must not be pruned.
 * @run main/othervm -XX:DisablePass=prune-branches EndlessLoop
 */
public class EndlessLoop {
    static boolean flag;
    static volatile boolean volatileFlag;

    // @jit nodes LoadField = 0 unless -XX:DisablePass=eliminate-loads
    // @jit nodes Poll = 1
    // @jit nodes If = 1
    static void spin(boolean really) {
        if (!really) return;
        flag = true;
        while (flag) {}
    }

    // @jit nodes LoadField = 1
    // @jit nodes If = 2
    static void spinOnVolatile(boolean really) {
        if (!really) return;
        volatileFlag = true;
        while (volatileFlag) {}
    }

    public static void main(String[] args) throws InterruptedException {
        // Resolves the accesses, which would otherwise be traps.
        flag = volatileFlag;
        volatileFlag = flag;
        for (int i = 0; i < 20_000; i++) {
            spin(false);
            spinOnVolatile(false);
        }

        Thread spinner = new Thread(() -> spin(true));
        spinner.setDaemon(true);
        spinner.start();
        Thread waiter = new Thread(() -> spinOnVolatile(true));
        waiter.start();
        while (!volatileFlag) Thread.sleep(1);
        System.gc();
        volatileFlag = false;
        waiter.join();
        System.out.println("collected, and stopped");
    }
}
