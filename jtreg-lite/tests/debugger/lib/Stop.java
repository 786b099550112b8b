/** Where a program under a Session stops. It is never compiled, so its callers' code has no trap for that. */
public class Stop {
    public static void here() {}

    public static void when(int value, int wanted) {
        if (value == wanted) here();
    }

    /** Runs the task in a virtual thread if the program's argument says so. */
    public static void run(String[] args, Runnable task) throws Exception {
        if (args.length == 0) task.run();
        else ((Thread) Thread.class.getMethod("startVirtualThread", Runnable.class).invoke(null, task)).join();
    }
}
