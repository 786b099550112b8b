/*
 * @test
 * @summary Native methods under a virtual thread: callbacks that sleep, contended synchronized ones, and locks that outlast the call.
 * @key stress
 * @requires jdk.version.major >= 21
 * @library lib /native/lib
 * @run main/othervm --enable-native-access=ALL-UNNAMED -Djdk.virtualThreadScheduler.parallelism=3 VirtualJni
 */
public class VirtualJni {
    static native int version();
    static native boolean isVirtual(Object thread);
    static native void lock(Object object);
    static native int unlock(Object object);
    static synchronized native Object callBack(Object kept);

    static int pauses;
    static volatile Object garbage;

    static void pause() throws InterruptedException {
        int before = pauses;
        garbage = new byte[100_000];
        Thread.sleep(1);
        pauses = before + 1;
    }

    static String holdAcrossSleep() throws InterruptedException {
        Object object = new Object();
        lock(object);
        lock(object);
        Thread.sleep(2);
        return Thread.holdsLock(object) + " " + unlock(object) + " " + unlock(object) + " " + Thread.holdsLock(object);
    }

    public static void main(String[] args) throws Exception {
        System.load(Native.compile("from_jni.c", "libfromjni.so", "-shared", "-fPIC").toString());
        System.out.println(Integer.toHexString(version()) + " " + isVirtual(Thread.currentThread()) + " " + isVirtual(null) + " "
                + Virtual.call(() -> isVirtual(Thread.currentThread())));
        System.out.println(Virtual.callMany(6, id -> () -> {
            Object text = "";
            for (int i = 0; i < 5; i++) {
                Thread.yield();
                text = callBack(text + "" + id);
            }
            return text;
        }) + " " + pauses);
        System.out.println(Virtual.callMany(4, id -> VirtualJni::holdAcrossSleep));
    }
}
