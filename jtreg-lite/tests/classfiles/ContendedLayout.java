/*
 * @test
 * @summary Contended fields, groups and classes are padded, as the flags allow, and so are the library's own.
 * @comment The reference may have the library's classes in an archive, padded by default: hence -Xshare:off.
 * @modules java.base/jdk.internal.vm.annotation java.base/jdk.internal.misc
 * @run main/othervm ContendedLayout 64
 * @run main/othervm -XX:-RestrictContended ContendedLayout 128
 * @run main/othervm -Xshare:off -XX:-RestrictContended -XX:ContendedPaddingWidth=1024 ContendedLayout 1024
 * @run main/othervm -Xshare:off -XX:-RestrictContended -XX:-EnableContended ContendedLayout 64
 */
import jdk.internal.misc.Unsafe;
import jdk.internal.vm.annotation.Contended;

public class ContendedLayout {
    static class Fields {
        int plain;
        @Contended long alone;
        @Contended("") byte alsoAlone;
        @Deprecated(since = "1") @Contended("pair") Object left;
        @Contended("other") short other;
        @Contended("pair") long right;
        Object plainToo;
        @Contended static int counter;
        static int limit;
    }

    static class AfterFields extends Fields { byte own; }
    static class Base { int inherited; }
    @Contended static class Whole extends Base { int first; int second; }
    static class AfterWhole extends Whole { int own; }

    static long padding;

    static long offset(Class<?> klass, String name) {
        try {
            java.lang.reflect.Field field = klass.getDeclaredField(name);
            boolean isStatic = java.lang.reflect.Modifier.isStatic(field.getModifiers());
            return isStatic ? Unsafe.getUnsafe().staticFieldOffset(field) : Unsafe.getUnsafe().objectFieldOffset(field);
        } catch (NoSuchFieldException e) {
            return offset(klass.getSuperclass(), name);
        }
    }

    static void compare(Class<?> klass, String... names) {
        for (int i = 0; i < names.length; i++) {
            for (int j = 0; j < i; j++) {
                boolean isApart = Math.abs(offset(klass, names[i]) - offset(klass, names[j])) >= padding;
                System.out.println(klass.getSimpleName() + " " + names[j] + " " + names[i] + (isApart ? " apart" : " together"));
            }
        }
    }

    public static void main(String[] args) throws Exception {
        padding = Long.parseLong(args[0]);
        compare(AfterFields.class, "plain", "plainToo", "alone", "alsoAlone", "left", "right", "other", "own");
        compare(Fields.class, "counter", "limit");
        compare(AfterWhole.class, "inherited", "first", "second", "own");
        System.out.println(offset(Class.forName("java.util.concurrent.atomic.Striped64$Cell"), "value") >= padding);

        AfterFields[] objects = new AfterFields[20_000];
        for (int i = 0; i < objects.length; i++) {
            AfterFields object = objects[i] = new AfterFields();
            object.left = Integer.toString(i);
            object.right = i;
        }
        System.gc();
        long sum = 0;
        for (AfterFields object : objects) sum += Integer.parseInt((String) object.left) + object.right + object.alone;
        System.out.println(sum);
    }
}
