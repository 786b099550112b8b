/*
 * @test
 * @summary The search of the heap for a thread's locks passes over memory that threads have taken and not yet used.
 */
import java.lang.management.ManagementFactory;
import java.lang.management.ThreadInfo;
import java.util.Arrays;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.locks.LockSupport;
import java.util.concurrent.locks.ReentrantLock;

public class OwnedSynchronizers {
    static Object kept;

    public static void main(String[] args) throws Exception {
        for (int i = 0; i < 100_000; i++) {
            long[] litter = new long[100];
            Arrays.fill(litter, 0x1234567812345678L);
            kept = litter;
        }
        CountDownLatch locked = new CountDownLatch(1);
        Thread owner = new Thread(() -> {
            ReentrantLock lock = new ReentrantLock();
            kept = lock;
            lock.lock();
            locked.countDown();
            while (true) LockSupport.park();
        });
        owner.setDaemon(true);
        owner.start();
        locked.await();
        for (ThreadInfo info : ManagementFactory.getThreadMXBean().dumpAllThreads(true, true)) {
            if (info.getThreadId() == owner.getId()) System.out.println(info.getLockedSynchronizers()[0].getClassName());
        }
    }
}
