/*
 * @test
 * @summary A chain of appends to a new StringBuilder makes its string at once, unless something could see the builder.
 * @key stress
 * @run main/othervm Concatenations
 * @run main/othervm -XX:-CompactStrings Concatenations
 * @run main/othervm -Xbatch -XX:FreqInlineSize=40 Concatenations
 */
public class Concatenations {
    record Item(String name, int count) {}

    static int calls;

    // @jit allocations = 2 unless -XX:DisablePass=intrinsics
    // @jit not nodes Call
    // @jit deoptimized intrinsic = 1
    static String all(String first, char letter, int number, long large) {
        return new StringBuilder(first).append(letter).append(number).append("/").append(large).toString();
    }

    // @jit inlined StringBuilder::toString "intrinsic"
    // @jit deoptimized intrinsic = 1
    static String withChecks(Item[] items, int index) {
        StringBuilder text = new StringBuilder();
        text.append(items[0].name());
        text.append(items[index].count() / index);
        return text.toString();
    }

    // @jit inlined StringBuilder::toString "intrinsic"
    static String pair(String one, String other) { return new StringBuilder().append(one).append(other).toString(); }

    // @jit not inlined StringBuilder::toString "intrinsic"
    static String withEffect(String text) { return new StringBuilder(text).append(calls++).append(1 / text.length()).toString(); }

    // @jit not inlined StringBuilder::toString "intrinsic"
    static String usedLater(String text) {
        StringBuilder builder = new StringBuilder().append(text);
        return builder.toString().concat(builder.reverse().substring(1));
    }

    // @jit not inlined StringBuilder::toString "intrinsic"
    static String usedBetween(String text) {
        StringBuilder builder = new StringBuilder().append(text);
        return builder.append(builder.capacity()).toString();
    }

    // With a small FreqInlineSize, C2 tries this method on a stand-in for the new builder.
    static void describe(StringBuilder builder, String text, int number) {
        builder.append(text).append(':').append(number).append(text).append(number * 3L).append("/").append(number & 7);
        if (number % 3 == 0) builder.append(text).append('!');
    }

    // @jit tier 4
    static String passedOn(String text, int number) {
        StringBuilder builder = new StringBuilder();
        describe(builder, text, number);
        return builder.toString();
    }

    static void print(java.util.function.Supplier<String> work) {
        try {
            String text = work.get();
            System.out.println(text.length() + " " + text.hashCode() + " " + text.equals(new String(text.toCharArray())));
        } catch (RuntimeException e) {
            System.out.println(e.getClass());
        }
    }

    public static void main(String[] args) {
        String[] texts = {"a", "caf\u00e9", "\u03bb\u03cc\u03b3\u03bf\u03c2", "long enough for vectors ".repeat(5)};
        char[] letters = {'x', '\u00ff', '\u0100', '\uffff', '\0'};
        Item[] items = {new Item("nail", 100), new Item("bolt", -7)};
        long sum = 0;
        for (int i = 0; i < 20_000; i++) {
            String text = texts[i % 4];
            sum = sum * 31 + all(text, letters[i % 5], i * 0x9E3779B9 >> i, i * 0x9E3779B97F4A7C15L >> i).hashCode();
            sum += withChecks(items, 1).hashCode() + pair(text, texts[i / 4 % 4]).hashCode() + withEffect(text).hashCode();
            sum += usedLater(text).hashCode() + usedBetween(text).hashCode() + passedOn(text, i).hashCode();
        }
        System.out.println(sum);
        for (long power = 1; power > 0; power = power > Long.MAX_VALUE / 10 ? 0 : power * 10) {
            for (long number : new long[] {power - 1, power, -power, 1 - power}) System.out.println(all("", ' ', (int) number, number));
        }
        for (char letter : letters) print(() -> all("", letter, Integer.MIN_VALUE, Long.MIN_VALUE));
        print(() -> all(null, 'x', 0, 0));
        print(() -> withChecks(items, 0));
        print(() -> withChecks(items, 2));
        print(() -> pair("", ""));
        print(() -> pair(null, "\u0100"));
        print(() -> withEffect(""));
        System.out.println(calls);
    }
}
