/*
 * @test
 * @summary The classes made for a method handle die with it, and no code or nest is left pointing at a dead class.
 * @library /lib
 * @run main/othervm -Xmx64m HiddenClassesUnload
 */
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodHandles.Lookup;
import java.lang.invoke.MethodType;
import java.lang.ref.WeakReference;

public class HiddenClassesUnload {
    public static class Session {
        final byte[] buffer = new byte[512 * 1024];

        public int size() { return buffer.length; }
    }

    // After 127 calls the library gives a handle a hidden class of its own, which refers to the handle.
    static long call(MethodHandle handle, int times) throws Throwable {
        long sum = 0;
        for (int i = 0; i < times; i++) sum += (int) handle.invokeExact();
        return sum;
    }

    static MethodHandle boundSize(Class<?> session) throws ReflectiveOperationException {
        return MethodHandles.lookup().unreflect(session.getMethod("size")).bindTo(session.getConstructor().newInstance());
    }

    static boolean dies(WeakReference<?> reference) throws InterruptedException {
        // A compiler may be at work on it.
        for (int i = 0; i < 100 && !reference.refersTo(null); i++) {
            System.gc();
            Thread.sleep(i);
        }
        return reference.refersTo(null);
    }

    static WeakReference<ClassLoader> usePlugin() throws Throwable {
        Class<?> plugin = new Scripts.Loader().define(Scripts.bytesOf("HiddenClassesUnload$Session"));
        call(boundSize(plugin), 20_000);
        return new WeakReference<>(plugin.getClassLoader());
    }

    static int checked(int x) {
        if (x < 0) throw new IllegalArgumentException("negative");
        return x + 1;
    }

    // A branch of guardWithTest drops its first form once it is warm, and a handle once it has its own.
    static final MethodHandle CONSTANT = chain();

    static MethodHandle chain() {
        try {
            MethodHandle step = MethodHandles.lookup().findStatic(HiddenClassesUnload.class, "checked",
                    MethodType.methodType(int.class, int.class));
            return MethodHandles.guardWithTest(MethodHandles.constant(boolean.class, true),
                    MethodHandles.filterReturnValue(step, step), step);
        } catch (ReflectiveOperationException e) {
            throw new AssertionError(e);
        }
    }

    static int throughConstant(int x) throws Throwable { return (int) CONSTANT.invokeExact(x); }

    static void clearSoftReferences() {
        try {
            System.out.println(new byte[100 << 20].length);
        } catch (OutOfMemoryError expected) {
            System.gc();
        }
    }

    static void codeOutlivesForms() throws Throwable {
        long sum = 0;
        for (int i = 0; i < 30_000; i++) sum += throughConstant(i);
        for (int i = 0; i < 300; i++) sum += (int) CONSTANT.invokeWithArguments(i) + callWith(CONSTANT, i);
        clearSoftReferences();
        for (int i = 0; i < 20; i++) sum += call(MethodHandles.constant(int.class, i), 200);
        try {
            throughConstant(-1);
        } catch (IllegalArgumentException e) {
            System.out.println(sum + " " + e.getStackTrace()[0].getMethodName() + " " + e.getStackTrace()[1].getMethodName());
        }
    }

    static int callWith(MethodHandle handle, int x) throws Throwable { return (int) handle.invokeExact(x); }

    static Class<?> memberOfHiddenNest(byte[] file) throws ReflectiveOperationException {
        Lookup host = MethodHandles.lookup().defineHiddenClass(file, false);
        return host.defineHiddenClass(file, false, Lookup.ClassOption.NESTMATE).lookupClass();
    }

    static void memberKeepsHiddenHost() throws Exception {
        Class<?> member = memberOfHiddenNest(Scripts.classFile("Hidden", "java/lang/Object", 0));
        System.gc();
        System.out.println("host is another hidden class: " + (member.getNestHost() != member && member.getNestHost().isHidden()));
        WeakReference<Class<?>> host = new WeakReference<>(member.getNestHost());
        member = null;
        System.out.println("host dies with its member: " + dies(host));
    }

    public static void main(String[] args) throws Throwable {
        System.out.println("plugin dies: " + dies(usePlugin()));
        long sum = 0;
        for (int i = 0; i < 400; i++) sum += call(boundSize(Session.class), i % 2 == 0 ? 130 : 1000);
        System.out.println("sessions: " + sum);
        codeOutlivesForms();
        memberKeepsHiddenHost();
    }
}
