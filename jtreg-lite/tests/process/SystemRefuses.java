/*
 * @test
 * @summary The VM lives with failing streams, blocked signals, and limits on addresses, data and threads.
 * @key no-compare
 * @requires vm.flagless
 * @library /lib
 * @run main/othervm SystemRefuses
 */
import java.io.FileOutputStream;
import java.lang.reflect.Field;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.locks.LockSupport;
import sun.misc.Signal;
import sun.misc.Unsafe;

public class SystemRefuses {
    static void signalSelf(String name) throws Exception {
        new ProcessBuilder("sh", "-c", "kill -" + name + " " + ProcessHandle.current().pid()).start().waitFor();
    }

    static int startThreads(int most) {
        int started = 0;
        try {
            for (; started < most; started++) {
                Thread thread = new Thread(() -> { while (true) LockSupport.park(); });
                thread.setDaemon(true);
                thread.start();
            }
        } catch (OutOfMemoryError e) {
            System.out.println("refused a thread");
        }
        return started;
    }

    static void fillHeap() {
        List<Object> kept = new ArrayList<>();
        try {
            while (true) kept.add(new Object[1000]);
        } catch (OutOfMemoryError e) {
            kept = null;
        }
        System.gc();
    }

    // With all native memory taken, the VM's own needs may fail, but only by an error that can be caught.
    static void takeNativeMemory(int mostBlocks) throws Exception {
        Field field = Unsafe.class.getDeclaredField("theUnsafe");
        field.setAccessible(true);
        Unsafe unsafe = (Unsafe) field.get(null);
        long[] blocks = new long[mostBlocks];
        int count = 0;
        for (int size = 1 << 20; size >= 4096; size /= 2) {
            try {
                for (; count < blocks.length; count++) blocks[count] = unsafe.allocateMemory(size);
            } catch (OutOfMemoryError e) {
                // On to smaller blocks.
            }
        }
        try {
            Class.forName("java." + "x".repeat(60_000), false, null);
        } catch (OutOfMemoryError | ClassNotFoundException e) {
            while (count > 0) unsafe.freeMemory(blocks[--count]);
        }
    }

    static void play(String scene) throws Exception {
        switch (scene) {
            case "streams" -> {
                try (FileOutputStream file = new FileOutputStream("result")) {
                    signalSelf("QUIT");
                    for (int i = 0; i < 50; i++) System.gc();
                    System.out.println("out");
                    System.err.println("err");
                    file.write("finished".getBytes());
                }
            }
            case "terminate" -> {
                Signal.handle(new Signal("TERM"), signal -> System.exit(6));
                signalSelf("TERM");
                Thread.sleep(60_000);
            }
            case "some threads" -> System.out.println("started " + startThreads(200));
            case "all threads" -> {
                startThreads(Integer.MAX_VALUE);
                fillHeap();
            }
            case "native memory" -> {
                takeNativeMemory(1);  // links the calls that give memory back, which itself needs some
                takeNativeMemory(100_000);
            }
            default -> throw new AssertionError(scene);
        }
        System.out.println("done");
    }

    /** `script` runs the VM as "$@". */
    static ChildVm.Result under(String script, String scene, String... flags) throws Exception {
        List<String> words = new ArrayList<>(List.of("bash", "-c", script, "bash"));
        words.addAll(ChildVm.command(ChildVm.LAUNCHER, flags).command());
        words.addAll(List.of("SystemRefuses", scene));
        ProcessBuilder command = new ProcessBuilder(words).redirectErrorStream(true);
        command.environment().put("MALLOC_ARENA_MAX", "2");
        return ChildVm.resultOf(command.start());
    }

    public static void main(String[] args) throws Exception {
        if (args.length > 0) {
            play(args[0]);
            return;
        }
        for (String streams : List.of(">/dev/full 2>&1", "<&- >&- 2>&-", "2>/dev/full | true")) {
            Files.deleteIfExists(Path.of("result"));
            under("set -o pipefail; JAVA_TOOL_OPTIONS=-verbose:gc \"$@\" " + streams, "streams").requireSuccess();
            ChildVm.check(Files.readString(Path.of("result")).equals("finished"), "the file is damaged with " + streams);
        }
        ChildVm.check(under("exec env --block-signal \"$@\"", "terminate").exitCode() == 6, "SIGTERM stayed blocked");

        under("ulimit -v 8000000; \"$@\"", "some threads", "-Xmx2g").requireSuccess().require("started 200");
        under("ulimit -v 3000000; \"$@\"", "some threads").requireSuccess().require("started 200");
        under("ulimit -d 1000000; \"$@\"", "some threads").requireSuccess().require("started 200");
        under("ulimit -d 2000000; \"$@\"", "some threads", "-Xmx8g").requireSuccess().require("the heap is limited to");
        for (String limit : List.of("-v 2500000", "-d 700000")) {
            under("ulimit " + limit + "; \"$@\"", "all threads", "-Xmx64m").requireSuccess().require("refused a thread").require("done");
        }
        under("ulimit -d 500000; \"$@\"", "native memory", "-Xmx64m").requireSuccess().require("done");
    }
}
