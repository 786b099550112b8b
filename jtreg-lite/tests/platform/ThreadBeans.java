/*
 * @test
 * @summary ThreadMXBean sees deadlocks, held locks, waits, processor time and allocation.
 * @key stress
 * @run main/othervm ThreadBeans
 */
import java.lang.management.*;
import java.util.*;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.locks.*;

public class ThreadBeans {
    static final com.sun.management.ThreadMXBean BEAN = (com.sun.management.ThreadMXBean) ManagementFactory.getThreadMXBean();
    static Object sink;

    interface Body { void run() throws Exception; }
    static class Left {}
    static class Right {}

    static Thread start(String name, Body body) {
        Thread thread = new Thread(() -> {
            try {
                body.run();
            } catch (Exception e) {
                throw new AssertionError(e);
            }
        }, name);
        thread.setDaemon(true);
        thread.start();
        return thread;
    }

    static void await(Thread thread, Thread.State state) throws Exception {
        while (thread.getState() != state) Thread.sleep(1);
    }

    static void meet(CountDownLatch latch) {
        latch.countDown();
        while (latch.getCount() > 0) Thread.yield();
    }

    static void cross(Object first, Object second, CountDownLatch both) {
        synchronized (first) {
            meet(both);
            synchronized (second) { sink = second; }
        }
    }

    static void cross(Lock first, Lock second, CountDownLatch both) {
        first.lock();
        meet(both);
        second.lock();
    }

    static void show(long... ids) {
        List<String> lines = new ArrayList<>();
        for (ThreadInfo info : BEAN.getThreadInfo(ids, true, true)) {
            String line = info.getThreadName() + " " + info.getThreadState() + " on " + info.getLockInfo().getClassName() + " of " + info.getLockOwnerName();
            for (MonitorInfo monitor : info.getLockedMonitors()) line += ", locked " + monitor.getClassName() + " in " + monitor.getLockedStackFrame().getMethodName();
            for (LockInfo lock : info.getLockedSynchronizers()) line += ", owns " + lock.getClassName();
            lines.add(line);
        }
        lines.stream().sorted().forEach(System.out::println);
    }

    static void deadlocks() throws Exception {
        System.out.println("none yet: " + BEAN.findDeadlockedThreads() + " " + BEAN.findMonitorDeadlockedThreads());
        Object left = new Left(), right = new Right();
        CountDownLatch monitors = new CountDownLatch(2), locks = new CountDownLatch(2);
        Thread a = start("a", () -> cross(left, right, monitors)), b = start("b", () -> cross(right, left, monitors));
        Lock one = new ReentrantLock(), two = new ReentrantLock(true);
        Thread c = start("c", () -> cross(one, two, locks)), d = start("d", () -> cross(two, one, locks));
        for (Thread blocked : List.of(a, b)) await(blocked, Thread.State.BLOCKED);
        for (Thread parked : List.of(c, d)) await(parked, Thread.State.WAITING);
        System.out.println("on monitors: " + BEAN.findMonitorDeadlockedThreads().length);
        show(BEAN.findDeadlockedThreads());
    }

    static void waits() throws Exception {
        BEAN.setThreadContentionMonitoringEnabled(true);
        Object outer = new Left(), inner = new Right();
        Thread waiter = start("waiter", () -> {
            for (int i = 0; i < 3; i++) Thread.sleep(10);
            synchronized (outer) {
                synchronized (inner) { inner.wait(); }
            }
        });
        await(waiter, Thread.State.WAITING);
        show(waiter.getId());
        ThreadInfo info = BEAN.getThreadInfo(waiter.getId(), 1);
        System.out.println("waited " + info.getWaitedCount() + " times, long enough " + (info.getWaitedTime() >= 25) + ", at " + Arrays.stream(info.getStackTrace()).map(StackTraceElement::getMethodName).toList());
        BEAN.setThreadContentionMonitoringEnabled(false);
        info = BEAN.getThreadInfo(waiter.getId());
        System.out.println("unmeasured " + info.getWaitedTime() + " " + info.getBlockedTime() + ", frames " + info.getStackTrace().length);
        System.out.println("dumped " + Arrays.stream(BEAN.dumpAllThreads(false, false, 2)).anyMatch(each -> each.getThreadName().equals("waiter") && each.getStackTrace().length == 2));
    }

    static void measures() throws Exception {
        long before = BEAN.getCurrentThreadAllocatedBytes();
        for (int i = 0; i < 1000; i++) sink = new byte[984];
        long allocated = BEAN.getCurrentThreadAllocatedBytes() - before;
        System.out.println("allocated a megabyte " + (allocated >= 1_000_000 && allocated < 1_010_000));

        Thread worker = start("worker", () -> {
            sink = new long[1 << 18];
            while (BEAN.getCurrentThreadUserTime() < 30_000_000) sink = Math.random();
            new CountDownLatch(1).await();
        });
        await(worker, Thread.State.WAITING);
        long[] ids = {worker.getId(), Long.MAX_VALUE};
        System.out.println("worker ran " + (BEAN.getThreadCpuTime(ids)[0] >= 20_000_000) + " " + (BEAN.getThreadUserTime(ids[0]) >= 30_000_000) + ", allocated " + (BEAN.getThreadAllocatedBytes(ids)[0] >= 1 << 21));
        System.out.println("no such thread " + BEAN.getThreadCpuTime(ids)[1] + " " + BEAN.getThreadAllocatedBytes(ids[1]) + " " + BEAN.getThreadInfo(ids)[1]);
        BEAN.setThreadCpuTimeEnabled(false);
        System.out.println("disabled " + BEAN.getCurrentThreadCpuTime());

        start("brief", () -> {}).join();
        BEAN.resetPeakThreadCount();
        System.out.println("peak is live " + (BEAN.getPeakThreadCount() == BEAN.getThreadCount()) + ", user threads " + (BEAN.getThreadCount() - BEAN.getDaemonThreadCount()));
    }

    public static void main(String[] args) throws Exception {
        deadlocks();
        waits();
        measures();
    }
}
