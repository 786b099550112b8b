/*
 * @test
 * @summary Deleted JNI references of every kind give their slots back, and the others keep their objects.
 * @library lib
 * @run main/othervm -Xmx32m DeletedReferences
 */
public class DeletedReferences {
    static final int ROUNDS = 200_000;

    // Each of these counts the different slots that its loop has seen, up to a bound.
    static native boolean throughFrames(Object object, int rounds);
    static native boolean throughCallbacks(int rounds);
    static native boolean deletingFromInnerFrames(Object object, int rounds);
    static native boolean oldestFirst(Object object, int rounds);
    static native boolean globalAndWeak(Object object, int rounds);

    static native void abandonFrames(Object object);
    static native boolean keepsEveryOther(Object[] objects);
    static native void fromKeyDestructor();

    static int events;

    static Object callback() {
        abandonFrames("");
        events++;
        return "result";
    }

    static void collect() { System.gc(); }

    public static void main(String[] args) throws Exception {
        System.load(Native.compile("deleted_references.c", "libdeleted.so", "-shared", "-fPIC").toString());
        System.out.println(throughFrames("", ROUNDS) + " " + throughCallbacks(ROUNDS) + " " + deletingFromInnerFrames("", ROUNDS));
        System.out.println(oldestFirst("", ROUNDS) + " " + globalAndWeak("", ROUNDS));
        Object[] objects = new Object[20_000];
        java.util.Arrays.setAll(objects, i -> new Object());
        System.out.println(keepsEveryOther(objects));
        events = 0;
        for (int i = 0; i < 20; i++) fromKeyDestructor();
        System.out.println(events);
    }
}
