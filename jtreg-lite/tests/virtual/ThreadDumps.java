/*
 * @test
 * @summary dumpThreads lists virtual threads with their frames and locks; ThreadMXBean knows only their carriers.
 * @requires jdk.version.major >= 21
 * @library lib
 * @run main/othervm -Djdk.virtualThreadScheduler.parallelism=4 ThreadDumps
 */
import com.sun.management.HotSpotDiagnosticMXBean;
import com.sun.management.HotSpotDiagnosticMXBean.ThreadDumpFormat;
import java.lang.management.ManagementFactory;
import java.lang.management.ThreadInfo;
import java.lang.management.ThreadMXBean;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.locks.ReentrantLock;

public class ThreadDumps {
    static class Held {}
    static class Signal {}

    static final Object HELD = new Held(), SIGNAL = new Signal();
    static final ReentrantLock GATE = new ReentrantLock();

    static void parkHolding() {
        synchronized (HELD) {
            GATE.lock();
            GATE.unlock();
        }
    }

    static void block() {
        synchronized (HELD) {
            HELD.hashCode();
        }
    }

    static void waitForSignal() throws InterruptedException {
        synchronized (SIGNAL) {
            SIGNAL.wait();
        }
    }

    static Thread start(Thread.Builder builder, String name, Thread.State state, Virtual.Body body) throws Exception {
        Thread thread = Virtual.start(builder.name(name), body);
        Virtual.await(thread, state);
        return thread;
    }

    static String dump(ThreadDumpFormat format) throws Exception {
        Path file = Path.of("dump." + format).toAbsolutePath();
        ManagementFactory.getPlatformMXBean(HotSpotDiagnosticMXBean.class).dumpThreads(file.toString(), format);
        return Files.readString(file);
    }

    static void showDumps(List<Thread> threads) throws Exception {
        List<String> sections = List.of(dump(ThreadDumpFormat.TEXT_PLAIN).split("\n\n"));
        String json = dump(ThreadDumpFormat.JSON);
        for (Thread thread : threads) {
            String name = '"' + thread.getName() + '"';
            System.out.println(name + " in JSON: " + json.contains(name));
            sections.stream().filter(section -> section.contains(name)).flatMap(String::lines)
                    .filter(line -> line.contains("ThreadDumps") || line.contains(name) || line.contains("- "))
                    .map(line -> line.replaceAll("#\\d+|@\\p{XDigit}+| \\d{4}-\\S+|:\\d+", "")).forEach(System.out::println);
        }
    }

    static void showBean(Thread virtual, Thread platform) throws Exception {
        ThreadMXBean bean = ManagementFactory.getThreadMXBean();
        System.out.println(bean.getThreadInfo(virtual.threadId()) + " " + bean.getThreadCpuTime(virtual.threadId()) + " "
                + Arrays.stream(bean.getAllThreadIds()).anyMatch(id -> id == virtual.threadId()) + " " + bean.findDeadlockedThreads());
        ThreadInfo info = bean.getThreadInfo(platform.threadId(), 1);
        System.out.println(info.getThreadName() + " in " + info.getStackTrace()[0].getMethodName());
        for (ThreadInfo each : bean.dumpAllThreads(true, true)) {
            if (each.getThreadName().contains("worker") && !Virtual.methodsOf("ThreadDumps", each.getStackTrace()).isEmpty()) System.out.println(each);
        }
        System.out.println(Virtual.call(() -> bean.getThreadInfo(Thread.currentThread().threadId()) + " " + (bean.dumpAllThreads(true, true).length > 3)));
        com.sun.management.ThreadMXBean extended = (com.sun.management.ThreadMXBean) bean;
        System.out.println((extended.getTotalThreadAllocatedBytes() > 0) + " " + Virtual.call(extended::getCurrentThreadAllocatedBytes));
    }

    public static void main(String[] args) throws Exception {
        GATE.lock();
        List<Thread> threads = List.of(
                start(Thread.ofVirtual(), "holder", Thread.State.WAITING, ThreadDumps::parkHolding),
                start(Thread.ofVirtual(), "blocked", Thread.State.BLOCKED, ThreadDumps::block),
                start(Thread.ofVirtual(), "waiter", Thread.State.WAITING, ThreadDumps::waitForSignal),
                start(Thread.ofPlatform().daemon(), "platform", Thread.State.BLOCKED, ThreadDumps::block));
        showDumps(threads);
        showBean(threads.get(0), threads.get(3));
        GATE.unlock();
        synchronized (SIGNAL) {
            SIGNAL.notify();
        }
        Virtual.joinAll(threads);
    }
}
