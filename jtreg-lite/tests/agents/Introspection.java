/*
 * @test
 * @summary A library that asks for JVMTI in a running VM learns of classes, members, threads, modules and monitors.
 * @library ../native/lib
 * @compile -g Introspection.java
 * @run main/othervm Introspection
 */
import java.lang.invoke.MethodHandles;
import java.util.*;
import java.util.concurrent.locks.LockSupport;

public class Introspection {
    static native void describeClass(Class<?> type);
    static native void describeThread(Thread thread);
    static native void describeGroup(ThreadGroup group);
    static native void describeMonitor(Object object);
    static native void interrupt(Thread thread);
    static native void stop(Thread thread, Throwable throwable);
    static native void runAgentThread(Thread thread);
    static native boolean isListed(Class<?> type, ClassLoader loader);
    static native Module[] modules();
    static native void open(Module module, String name, Module reader);
    static native long[] cpuTimes();
    static native void misuse(Object plain, Thread unstarted);
    static native long methodIdOf(Class<?> type);
    static native void describeMethodId(long id);
    static native int countCallsOfGetVersion();

    abstract static class Shelf<T extends Comparable<T>> implements RandomAccess, Cloneable {
        static final int WIDTH = 3;
        private volatile List<T> items;

        Shelf() {}

        abstract T top();

        native void dust();

        synchronized long weigh(double scale, List<T> more) {
            long sum = 0;
            for (T item : more) {
                sum += item.hashCode() * scale;
            }
            return sum;
        }
    }

    static class Idle {}

    public static class Passing {}

    public static void main(String[] args) throws Exception {
        System.load(Native.compile("introspection.c", "libintrospection.so", "-shared", "-fPIC").toString());
        classes();
        threads();
        Module base = Object.class.getModule();
        System.out.println(Arrays.asList(modules()).containsAll(ModuleLayer.boot().modules()));
        for (String name : List.of("java.util", "no.such.place")) open(base, name, Introspection.class.getModule());
        System.out.println(base.isOpen("java.util", Introspection.class.getModule()));
        long[] times = cpuTimes();
        System.out.println(0 < times[0] && times[0] <= times[1]);
        misuse(new Object(), new Thread());
        System.out.println(countCallsOfGetVersion());
        staleId();
    }

    static void classes() throws Exception {
        MethodHandles.lookup().ensureInitialized(Shelf.class);
        for (Class<?> type : List.of(Shelf.class, Idle.class, int.class, String[][].class)) describeClass(type);
        ClassLoader own = Introspection.class.getClassLoader();
        System.out.println(isListed(Shelf.class, own) + " " + isListed(Shelf[].class, own) + " " + isListed(Shelf.class, null));
    }

    static void threads() throws Exception {
        ThreadGroup group = new ThreadGroup("crew");
        ThreadGroup inner = new ThreadGroup(group, "inner");
        Object lock = new Object();
        Thread waiter = new Thread(group, () -> {
            synchronized (lock) {
                try {
                    lock.wait();
                } catch (InterruptedException interrupted) {
                    System.out.println("interrupted");
                }
            }
        }, "waiter");
        describeThread(waiter);
        waiter.start();
        while (waiter.getState() != Thread.State.WAITING) Thread.sleep(1);
        describeThread(waiter);
        describeGroup(group);
        synchronized (lock) {
            describeMonitor(lock);
        }
        interrupt(waiter);
        waiter.join();
        describeThread(waiter);
        describeMonitor(lock);

        Thread parker = new Thread(inner, () -> {
            try {
                while (true) LockSupport.park();
            } catch (IllegalStateException thrown) {
                System.out.println("stopped by " + thrown.getMessage());
            }
        });
        parker.start();
        while (parker.getState() != Thread.State.WAITING) Thread.sleep(1);
        stop(parker, new IllegalStateException("an agent"));
        parker.join();

        Thread agent = new Thread("agent's own");
        runAgentThread(agent);
        System.out.println(agent.isDaemon() + " " + agent.getPriority() + " " + Thread.getAllStackTraces().containsKey(agent));
    }

    static void staleId() throws Exception {
        byte[] bytes = Introspection.class.getResourceAsStream("Introspection$Passing.class").readAllBytes();
        Class<?> passing = new ClassLoader(null) {
            Class<?> define() { return defineClass(null, bytes, 0, bytes.length); }
        }.define();
        long id = methodIdOf(passing);
        describeMethodId(id);
        var reference = new java.lang.ref.WeakReference<>(passing);
        passing = null;
        while (reference.get() != null) System.gc();
        describeMethodId(id);
    }
}
