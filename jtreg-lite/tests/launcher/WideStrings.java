/*
 * @test
 * @summary Without CompactStrings, the strings that the VM makes are UTF-16 too, and equal those of the library.
 * @modules java.base/java.lang:open
 * @run main/othervm -XX:-CompactStrings WideStrings argument
 * @run main/othervm WideStrings argument
 */
import java.lang.reflect.Field;
import java.util.List;

public class WideStrings {
    static String messageFromVm() {
        try {
            return "" + (new int[0])[1];
        } catch (ArrayIndexOutOfBoundsException e) {
            return e.getMessage();
        }
    }

    public static void main(String[] args) throws Exception {
        Field value = String.class.getDeclaredField("value");
        value.setAccessible(true);
        for (String text : List.of("literal", "caf\u00e9", "\u20ac", args[0], WideStrings.class.getName(), messageFromVm(), "n" + args.length)) {
            String copy = new String(text.toCharArray());
            System.out.println(((byte[]) value.get(text)).length + " " + text.equals(copy) + " " + (text.intern() == copy.intern()));
        }
        long total = 0;
        for (int i = 0; i < 20_000; i++) {
            String text = args[0] + i;
            total += text.hashCode() + text.charAt(i % 9) + text.indexOf("t1") + text.compareTo("argument5") + text.getBytes().length;
        }
        System.out.println(total);
    }
}
