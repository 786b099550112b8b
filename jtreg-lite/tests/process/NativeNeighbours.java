/*
 * @test
 * @summary Native code may block signals, handle them, change the float mode, hold a stream and register exit handlers.
 * @requires vm.flagless
 * @library /native/lib /lib
 * @run main/othervm NativeNeighbours
 */
public class NativeNeighbours {
    static final int BLOCKS_SIGNALS = 0, FLUSHES_TO_ZERO = 1, ROUNDS_UP = 2, TRAPS = 3, DETACHES_IN_DESTRUCTOR = 4;

    static native void onWorker(int habit);
    static native void takeUp(int habit);
    static native void handleFaults();
    static native void write(long address);
    static native void atExit();
    static native void lockInput();
    static native long descend(long depth);

    static double tiny = Double.MIN_NORMAL, one = 1, three = 3, zero = 0;
    int field = 1;

    static String quotients() {
        return Double.toHexString(tiny / three) + " " + one / three + " " + one / zero + " " + zero / zero;
    }

    static void compute() { System.out.println(quotients()); }

    static int read(NativeNeighbours object) { return object.field; }

    // Compiled code leaves its null check to the processor.
    static void dereference() {
        NativeNeighbours object = new NativeNeighbours();
        for (int i = 0; i < 50_000; i++) read(object);
        try {
            read(null);
        } catch (NullPointerException e) {
            System.out.println("NullPointerException");
        }
    }

    static void play(String scene) throws Exception {
        switch (scene) {
            case "workers" -> {
                for (int habit = BLOCKS_SIGNALS; habit <= DETACHES_IN_DESTRUCTOR; habit++) onWorker(habit);
            }
            case "handler" -> {
                handleFaults();
                dereference();
                write(8);
            }
            case "exit", "return" -> {
                Thread reader = new Thread(NativeNeighbours::lockInput);
                reader.start();
                reader.join();
                atExit();
                if (scene.equals("exit")) System.exit(5);
            }
            case "mode" -> {
                String expected = quotients();
                for (int habit : new int[] {FLUSHES_TO_ZERO, ROUNDS_UP, TRAPS}) {
                    takeUp(habit);
                    if (!quotients().equals(expected)) throw new AssertionError(quotients());
                }
            }
            case "overflow" -> descend(Long.MAX_VALUE);
            default -> throw new AssertionError(scene);
        }
    }

    public static void main(String[] args) throws Exception {
        if (args.length > 0) {
            System.load(args[0]);
            play(args[1]);
            return;
        }
        String library = Native.compile("guest_library.c", "libguest.so", "-shared", "-fPIC", "-lm").toString();
        for (String scene : new String[] {"workers", "exit", "return", "handler"}) {
            ProcessBuilder command = ChildVm.command(ChildVm.LAUNCHER, "-Xbatch", "NativeNeighbours", library, scene);
            if (scene.equals("handler")) command.environment().put("LD_PRELOAD", Native.JDK.resolve("lib/libjsig.so").toString());
            System.out.println(scene + ": " + ChildVm.resultOf(command.start()));
        }
        // HotSpot 17 keeps the mode that a native method leaves, and dies in silence at the end of a native stack.
        if (!System.getProperty("java.vm.name").contains("minispot")) return;
        ChildVm.run("NativeNeighbours", library, "mode").requireSuccess();
        ChildVm.Result crash = ChildVm.run("-XX:-CreateCoredumpOnCrash", "NativeNeighbours", library, "overflow");
        crash.require("where the thread's stack ends").require("NativeNeighbours::play");
        ChildVm.check(crash.exitCode() == 1, "exit code " + crash.exitCode());
    }
}
