/*
 * @test
 * @summary An agent that comes after the library's code is compiled hears of virtual threads, and of their waits.
 * @requires jdk.version.major >= 21
 * @library ../native/lib
 * @run main/othervm -Xbatch ObservedVirtualThreads
 */
public class ObservedVirtualThreads {
    static native void describe(Thread thread);

    public static void main(String[] args) throws Exception {
        String library = Native.compile("virtual_threads.c", "libvirtual.so", "-shared", "-fPIC").toString();
        for (int i = 0; i < 10_000; i++) Thread.startVirtualThread(() -> {}).join();
        System.load(library);
        Object lock = new Object();
        Thread waiter = Thread.ofVirtual().name("waiter").unstarted(() -> {
            synchronized (lock) {
                try {
                    lock.wait();
                } catch (InterruptedException unexpected) {
                    throw new AssertionError(unexpected);
                }
            }
        });
        describe(waiter);
        waiter.start();
        while (waiter.getState() != Thread.State.WAITING) Thread.sleep(1);
        describe(waiter);
        synchronized (lock) {
            lock.notify();
        }
        waiter.join();
        describe(waiter);
    }
}
