/*
 * @test
 * @summary Interned strings keep their identity while the table grows and shrinks, and take no room from classes.
 * @run main/othervm -Xmx128m -Xmn2m -XX:MaxMetaspaceSize=8m InternedStrings
 */
import java.lang.ref.WeakReference;

public class InternedStrings {
    static class LoadedAfterwards {}

    static String key(int i) { return "key".concat(Integer.toString(i)).intern(); }

    static int countSame(String[] kept) {
        int same = 0;
        for (int i = 0; i < kept.length; i++) {
            if (kept[i] != null && kept[i] == key(i)) same++;
        }
        return same;
    }

    public static void main(String[] args) {
        String[] kept = new String[450_000];
        for (int i = 0; i < kept.length; i++) {
            kept[i] = key(i);
            if (i % 4 == 0) key(-i);  // This one dies young.
        }
        System.out.println(countSame(kept) + " " + (kept[77] == "key77") + " " + new LoadedAfterwards().getClass());

        WeakReference<String> dropped = new WeakReference<>(kept[1]);
        for (int i = 0; i < kept.length; i++) {
            if (i % 1000 != 0) kept[i] = null;
        }
        System.gc();
        System.out.println(countSame(kept) + " " + dropped.get());
    }
}
