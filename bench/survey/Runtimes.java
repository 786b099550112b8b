import java.lang.invoke.MethodHandles;
import java.lang.ref.WeakReference;
import java.lang.reflect.Proxy;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import java.util.function.IntSupplier;
import java.util.zip.Deflater;

/** Reflection, threads and other services of the VM. */
final class Runtimes extends Survey {
    public static class Bean implements Cloneable {
        public int value = 1;

        public int value() { return value; }

        @Override
        public Object clone() throws CloneNotSupportedException { return super.clone(); }
    }

    static final Class<?>[] TYPES = {Bean.class, Thread.State.class, List.class, int[].class};
    static final Object[] VALUES = {new Bean(), Thread.State.NEW, new ArrayList<>(), INTS};
    static final Deflater DEFLATER = new Deflater(1);

    static {
        add("Class.isInterface", n -> { long s = 0; for (int i = 0; i < n; i++) s += TYPES[i & 3].isInterface() ? 1 : 0; return s; });
        add("Class.isArray", n -> { long s = 0; for (int i = 0; i < n; i++) s += TYPES[i & 3].isArray() ? 1 : 0; return s; });
        add("Class.isPrimitive", n -> { long s = 0; for (int i = 0; i < n; i++) s += TYPES[i & 3].isPrimitive() ? 1 : 0; return s; });
        add("Class.isHidden", n -> { long s = 0; for (int i = 0; i < n; i++) s += TYPES[i & 3].isHidden() ? 1 : 0; return s; });
        add("Class.isEnum", n -> { long s = 0; for (int i = 0; i < n; i++) s += TYPES[i & 3].isEnum() ? 1 : 0; return s; });
        add("Class.isRecord", n -> { long s = 0; for (int i = 0; i < n; i++) s += TYPES[i & 3].isRecord() ? 1 : 0; return s; });
        add("Class.getModifiers", n -> { long s = 0; for (int i = 0; i < n; i++) s += TYPES[i & 3].getModifiers(); return s; });
        add("Class.getSuperclass", n -> { long s = 0; for (int i = 0; i < n; i++) sink = TYPES[i & 3].getSuperclass(); return s; });
        add("Class.isInstance", n -> { long s = 0; for (int i = 0; i < n; i++) s += TYPES[i & 3].isInstance(VALUES[i >> 2 & 3]) ? 1 : 0; return s; });
        add("Class.isAssignableFrom", n -> { long s = 0; for (int i = 0; i < n; i++) s += TYPES[i & 3].isAssignableFrom(TYPES[i >> 2 & 3]) ? 1 : 0; return s; });
        add("Class.cast", n -> { long s = 0; for (int i = 0; i < n; i++) sink = TYPES[i & 3].cast(VALUES[i & 3]); return s; });
        add("Class.getName", n -> { long s = 0; for (int i = 0; i < n; i++) s += TYPES[i & 3].getName().length(); return s; });
        add("Class.getDeclaringClass", n -> { long s = 0; for (int i = 0; i < n; i++) sink = TYPES[i & 3].getDeclaringClass(); return s; });
        add("Class.getInterfaces", n -> { long s = 0; for (int i = 0; i < n; i++) s += TYPES[i & 3].getInterfaces().length; return s; });
        add("Class.forName", n -> { long s = 0; for (int i = 0; i < n; i++) sink = Class.forName("java.util.ArrayList"); return s; });
        add("Class.getMethod", n -> { long s = 0; for (int i = 0; i < n; i++) sink = Bean.class.getMethod("value"); return s; });
        add("Constructor.newInstance", n -> { var constructor = Bean.class.getConstructor(); long s = 0; for (int i = 0; i < n; i++) sink = constructor.newInstance(); return s; });
        add("Method.invoke", n -> { var method = Bean.class.getMethod("value"); long s = 0; for (int i = 0; i < n; i++) s += (Integer) method.invoke(VALUES[0]); return s; });
        add("Field.getInt", n -> { var field = Bean.class.getField("value"); long s = 0; for (int i = 0; i < n; i++) s += field.getInt(VALUES[0]); return s; });
        add("MethodHandle.invoke, not constant", n -> { var handle = MethodHandles.lookup().unreflect(Bean.class.getMethod("value")); long s = 0; for (int i = 0; i < n; i++) s += (int) handle.invokeExact((Bean) VALUES[0]); return s; });
        add("Proxy call", n -> { var proxy = (IntSupplier) Proxy.newProxyInstance(null, new Class<?>[] {IntSupplier.class}, (self, method, arguments) -> 1); long s = 0; for (int i = 0; i < n; i++) s += proxy.getAsInt(); return s; });
        add("Object.hashCode, first", n -> { long s = 0; for (int i = 0; i < n; i++) sink = new Object().hashCode() & 1; return s; });
        add("Object.hashCode, again", n -> { long s = 0; for (int i = 0; i < n; i++) s += VALUES[0].hashCode() != 0 ? 1 : 0; return s; });
        add("Object.clone", n -> { long s = 0; for (int i = 0; i < n; i++) sink = ((Bean) VALUES[0]).clone(); return s; });
        add("Object.clone, class unknown", n -> { ArrayList<?>[] lists = {new ArrayList<>(), new ArrayList<>() {}}; long s = 0; for (int i = 0; i < n; i++) sink = lists[i & 1].clone(); return s; });
        add("Object.notify", n -> { long s = 0; for (int i = 0; i < n; i++) synchronized (VALUES) { VALUES.notify(); } return s; });
        add("Object.notifyAll", n -> { long s = 0; for (int i = 0; i < n; i++) synchronized (VALUES) { VALUES.notifyAll(); } return s; });
        add("Thread.holdsLock", n -> { long s = 0; for (int i = 0; i < n; i++) s += Thread.holdsLock(VALUES) ? 1 : 0; return s; });
        add("Thread.interrupted", n -> { long s = 0; for (int i = 0; i < n; i++) s += Thread.interrupted() ? 1 : 0; return s; });
        add("Thread.isAlive", n -> { long s = 0; for (int i = 0; i < n; i++) s += Thread.currentThread().isAlive() ? 1 : 0; return s; });
        add("Thread.yield", n -> { long s = 0; for (int i = 0; i < n; i++) Thread.yield(); return s; });
        add("Thread start and join", n -> { long s = 0; for (int i = 0; i < n; i++) { Thread thread = new Thread(); thread.start(); thread.join(); } return s; });
        add("LockSupport.unpark and park", n -> { long s = 0; for (int i = 0; i < n; i++) { LockSupport.unpark(Thread.currentThread()); LockSupport.park(); } return s; });
        add("ThreadLocal.get", n -> { var local = ThreadLocal.withInitial(() -> 1); long s = 0; for (int i = 0; i < n; i++) s += local.get(); return s; });
        add("System.nanoTime", n -> { long s = 0; for (int i = 0; i < n; i++) s += System.nanoTime() == 0 ? 1 : 0; return s; });
        add("System.currentTimeMillis", n -> { long s = 0; for (int i = 0; i < n; i++) s += System.currentTimeMillis() == 0 ? 1 : 0; return s; });
        add("Instant.now", n -> { long s = 0; for (int i = 0; i < n; i++) sink = Instant.now(); return s; });
        add("Runtime.availableProcessors", n -> { long s = 0; for (int i = 0; i < n; i++) s += Runtime.getRuntime().availableProcessors(); return s; });
        add("Runtime.freeMemory", n -> { long s = 0; for (int i = 0; i < n; i++) s += Runtime.getRuntime().freeMemory() < 0 ? 1 : 0; return s; });
        add("Reference.get", n -> { var weak = new WeakReference<>(VALUES); long s = 0; for (int i = 0; i < n; i++) sink = weak.get(); return s; });
        add("Reference.refersTo", n -> { var weak = new WeakReference<>(VALUES); long s = 0; for (int i = 0; i < n; i++) s += weak.refersTo(null) ? 1 : 0; return s; });
        add("Reference.clear", n -> { long s = 0; for (int i = 0; i < n; i++) new WeakReference<>(VALUES).clear(); return s; });
        add("new Throwable", n -> { long s = 0; for (int i = 0; i < n; i++) sink = new Throwable(); return s; });
        add("Throwable.getStackTrace", n -> { long s = 0; for (int i = 0; i < n; i++) sink = new Throwable().getStackTrace(); return s; });
        add("StackWalker.getCallerClass", n -> { var walker = StackWalker.getInstance(StackWalker.Option.RETAIN_CLASS_REFERENCE); long s = 0; for (int i = 0; i < n; i++) sink = walker.getCallerClass(); return s; });
        add("AccessController.doPrivileged", n -> { long s = 0; for (int i = 0; i < n; i++) { int at = i & MASK; s += java.security.AccessController.doPrivileged((java.security.PrivilegedAction<Integer>) () -> INTS[at]); } return s; });
        add("AtomicLong.incrementAndGet", n -> { var counter = new AtomicLong(); long s = 0; for (int i = 0; i < n; i++) s += counter.incrementAndGet(); return s; });
        add("ByteBuffer.allocateDirect", n -> { long s = 0; for (int i = 0; i < n; i++) sink = ByteBuffer.allocateDirect(64); return s; });
        add("a JNI call", n -> { var file = new java.io.File("/"); long s = 0; for (int i = 0; i < n; i++) s += file.exists() ? 1 : 0; return s; });
        add("Deflater, short", n -> { var deflater = DEFLATER; byte[] output = new byte[200]; long s = 0; for (int i = 0; i < n; i++) { deflater.reset(); deflater.setInput(BYTES, 0, 64); deflater.finish(); s += deflater.deflate(output); } return s; });
    }
}
