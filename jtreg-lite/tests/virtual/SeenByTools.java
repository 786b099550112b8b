/*
 * @test
 * @summary Heap dumps show what virtual threads hold, mounted or not, and a busy carrier counts as waiting.
 * @key no-compare
 * @requires jdk.version.major >= 21
 * @library /lib
 * @run main/othervm SeenByTools
 */
import com.sun.management.HotSpotDiagnosticMXBean;
import java.lang.management.ManagementFactory;
import java.lang.ref.Reference;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.locks.LockSupport;
import javax.management.ObjectName;

public class SeenByTools {
    static class Pillow {}
    static class Hammer {}

    static volatile boolean isWorking;
    static volatile boolean isOver;

    static void rest() {
        Object pillow = new Pillow();
        while (!isOver) LockSupport.park(pillow);
        Reference.reachabilityFence(pillow);
    }

    static void work() {
        Object hammer = new Hammer();
        hammer.hashCode();
        isWorking = true;
        while (!isOver) Thread.onSpinWait();
        System.out.println(hammer.hashCode() != 0);
    }

    static void requireHeld(Hprof dump, String name, String method) {
        List<String> frames = dump.framesHolding(dump.instancesOf("SeenByTools$" + name).get(0));
        ChildVm.check(frames.contains("SeenByTools." + method), name + " is held by " + frames);
    }

    public static void main(String[] args) throws Exception {
        Thread resting = Thread.ofVirtual().start(SeenByTools::rest);
        RunningVm.await("a park", () -> resting.getState() == Thread.State.WAITING);
        Thread working = Thread.ofVirtual().name("smith").start(SeenByTools::work);
        RunningVm.await("work", () -> isWorking);

        var carrier = Arrays.stream(ManagementFactory.getThreadMXBean().dumpAllThreads(false, false))
            .filter(info -> info.getLockOwnerId() == working.threadId()).findFirst().orElseThrow();
        ChildVm.check(carrier.getThreadState() == Thread.State.WAITING, "the carrier is " + carrier.getThreadState());
        ManagementFactory.getPlatformMXBean(HotSpotDiagnosticMXBean.class).dumpHeap("heap.hprof", true);
        ManagementFactory.getPlatformMBeanServer().invoke(new ObjectName("com.sun.management:type=DiagnosticCommand"), "threadDumpToFile",
            new Object[] {new String[] {"-format=json", "threads.json"}}, new String[] {String[].class.getName()});
        isOver = true;
        LockSupport.unpark(resting);

        Hprof dump = new Hprof(Path.of("heap.hprof"));
        requireHeld(dump, "Pillow", "rest");
        requireHeld(dump, "Hammer", "work");
        ChildVm.check(Files.readString(Path.of("threads.json")).contains("\"name\": \"smith\""), "a virtual thread is not in the file");
    }
}
