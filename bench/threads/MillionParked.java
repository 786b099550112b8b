import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.LongAdder;

/** Starts a million virtual threads, waits until all are parked a few calls deep, and then lets them end. */
public class MillionParked {
    static final int THREADS = 1_000_000;
    static final CountDownLatch ARRIVED = new CountDownLatch(THREADS);
    static final CountDownLatch GATE = new CountDownLatch(1);

    static long serve(int request, int depth) throws InterruptedException {
        if (depth > 0) {
            return serve(request, depth - 1) * 3 + request;
        }
        ARRIVED.countDown();
        GATE.await();
        return request;
    }

    public static void main(String[] args) throws InterruptedException {
        LongAdder total = new LongAdder();
        Thread[] threads = new Thread[THREADS];
        for (int i = 0; i < THREADS; i++) {
            int request = i;
            threads[i] = Thread.startVirtualThread(() -> {
                try {
                    total.add(serve(request, request % 8));
                } catch (InterruptedException e) {
                    throw new AssertionError(e);
                }
            });
        }
        ARRIVED.await();
        GATE.countDown();
        for (Thread thread : threads) {
            thread.join();
        }
        System.out.println("checksum " + total);
    }
}
