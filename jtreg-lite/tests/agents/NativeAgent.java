/*
 * @test
 * @summary A native agent is loaded by each of its options, gets its events in order, and is unloaded.
 * @library ../lib ../native/lib
 * @run main/othervm NativeAgent
 */
import java.nio.file.Path;

public class NativeAgent {
    public static void main(String[] args) throws Exception {
        Path library = Native.compile("native_agent.c", "libwatcher.so", "-shared", "-fPIC");
        show(ChildVm.run("-agentpath:" + library + "=all,events", "-Dcolour=red", "-Xmx32m", "Watched"));
        for (String option : new String[] {"-agentlib:watcher", "-Xrunwatcher:old=style"}) {
            ProcessBuilder command = ChildVm.command(ChildVm.LAUNCHER, option, "Quitter");
            command.environment().put("LD_LIBRARY_PATH", library.getParent().toString());
            show(ChildVm.resultOf(command.start()));
        }
        show(ChildVm.run("-agentpath:" + library + "=refuse", "Quitter"));
        show(ChildVm.run("-agentpath:/no/such/agent.so", "Quitter"));
        show(ChildVm.run("-agentlib:nosuchagent", "Quitter"));
        // HotSpot 25 does not survive this one.
        if (System.getProperty("java.vm.name").startsWith("minispot"))
            ChildVm.run("-agentlib:zip", "Quitter").require("Could not find Agent_OnLoad function in the agent library: zip");
    }

    static void show(ChildVm.Result result) {
        // HotSpot logs that it posts one of the events.
        String output = result.output().replaceAll("(?m)^\\[.*\\[jvmti].*\n", "").replace(Path.of("").toAbsolutePath().toString(), "");
        System.out.println(output + "exit code " + result.exitCode());
    }
}

class Quitter {
    public static void main(String[] args) { System.exit(7); }
}

class Watched {
    static class Greeting {
        static String text() { return "hello, before"; }
    }

    static final Object LOCK = new Object();

    static native int answer();
    static native void watchOnly(Thread thread);
    static native boolean hasSeenContention();
    static native boolean hasSeenCode();

    public static void main(String[] args) throws Exception {
        System.out.println(Greeting.text() + " " + System.getProperty("colour") + " " + answer());
        Thread worker = new Thread(Watched::work, "watched worker");
        synchronized (LOCK) {
            LOCK.wait(1);
            worker.start();
            while (!hasSeenContention()) Thread.sleep(1);
        }
        worker.join();
        System.gc();
        try {
            System.out.println(new long[1 << 28].length);
        } catch (OutOfMemoryError expected) {
            System.out.println("no memory");
        }
        while (!hasSeenCode()) hot(3);
    }

    static int hot(int number) { return number * 31; }

    static void work() {
        watchOnly(Thread.currentThread());
        synchronized (LOCK) {
            try {
                LOCK.wait(2);
            } catch (InterruptedException unexpected) {
                throw new AssertionError(unexpected);
            }
        }
    }
}
