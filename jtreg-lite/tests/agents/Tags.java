/*
 * @test
 * @summary Tags follow their objects through collections, heap walks find them, and an agent hears when they go.
 * @library ../native/lib
 * @run main/othervm Tags
 */
import java.lang.ref.Reference;

public class Tags {
    static native void tag(Object object, long tag);
    static native long tagOf(Object object);
    static native Object[] withTag(long tag);
    static native void follow(Object start);
    static native int tagInstances(Class<?> type, long tag);
    static native int countByOldWalks(Class<?> type);
    static native long sumOfFreedTags();

    interface Labelled {
        int UNUSED = 1;
    }

    static class Box implements Labelled {
        static int made;
        Object first;
    }

    static class Crate extends Box {
        short weight = -7;
        Object second;
    }

    static Crate kept;

    static <T> T tagged(T object, long tag) {
        tag(object, tag);
        return object;
    }

    public static void main(String[] args) throws Exception {
        System.load(Native.compile("tags.c", "libtags.so", "-shared", "-fPIC").toString());
        kept = tagged(new Crate(), 1);
        kept.first = tagged(new Object[] {null, kept, tagged(new int[] {4, 5}, 3)}, 2);
        kept.second = tagged(new String("text"), 4);
        System.gc();
        System.out.println(tagOf(kept) + " " + tagOf(kept.first) + " " + tagOf(new Object()) + " " + (withTag(4)[0] == kept.second));
        follow(kept);
        follow(null);

        Box[] boxes = {new Box(), new Box(), new Box()};
        System.out.println(tagInstances(Box.class, 100) + " " + withTag(100).length + " " + countByOldWalks(Box.class));
        Reference.reachabilityFence(boxes);
        boxes[0] = boxes[1] = null;
        tag(kept.second, 0);
        kept.second = null;
        long freed = 0;
        while (freed < 200) freed = sumOfFreedTags();
        System.out.println(freed + " " + withTag(100).length + " " + tagOf(boxes[2]));
    }
}
