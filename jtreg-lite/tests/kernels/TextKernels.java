/*
 * @test
 * @summary Searching, hashing, copying and encoding give the library's results at every length around the vector sizes.
 * @run main/othervm TextKernels
 * @run main/othervm -XX:UseAVX=2 TextKernels
 */
import java.nio.CharBuffer;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.List;
import java.util.Random;

public class TextKernels {
    static final Random RANDOM = new Random(1);
    static final List<String> ALPHABETS = List.of("ab", "ab\u00e9\u0080", "a\u0161\u6100", "aaaaaaaaaaaaaaaaaaaaaaaaaaab\u0100");

    static String text(String alphabet, int length) {
        StringBuilder text = new StringBuilder();
        for (int i = 0; i < length; i++) text.append(alphabet.charAt(RANDOM.nextInt(alphabet.length())));
        return text.toString();
    }

    static long search(String text) {
        long sum = 0;
        for (String alphabet : ALPHABETS) {
            String pattern = text(alphabet, 1 + RANDOM.nextInt(5));
            int from = RANDOM.nextInt(text.length() + 3) - 1;
            sum = sum * 31 + text.indexOf(pattern) + 7 * text.indexOf(pattern, from);
            sum = sum * 31 + text.indexOf(pattern.charAt(0), from) + new StringBuilder(text).indexOf(pattern, from);
            sum = sum * 31 + text.lastIndexOf(pattern.charAt(0), from) + 7 * text.lastIndexOf(pattern.charAt(0));
            sum = sum * 31 + text.compareTo(text.substring(0, Math.max(0, Math.min(from, text.length()))) + pattern);
        }
        for (int odd : new int[] {0, -1, text.length(), 0x161, 0x10061}) sum = sum * 31 + text.lastIndexOf(odd, Integer.MAX_VALUE);
        sum = sum * 31 + (text + "\ud800\udc61a").lastIndexOf(0x10061) + text.lastIndexOf('a', Integer.MIN_VALUE);
        return sum + text.indexOf(text.substring(text.length() / 2));
    }

    static long hash(String text) {
        int[] ints = RANDOM.ints(text.length()).toArray();
        byte[] bytes = new byte[text.length()];
        RANDOM.nextBytes(bytes);
        return text.hashCode() + 3L * Arrays.hashCode(text.toCharArray()) + 5L * Arrays.hashCode(ints) + Arrays.hashCode(bytes);
    }

    static long encode(String text) {
        long sum = new String(text.toCharArray()).equals(text) ? 1 : 0;
        for (Charset charset : List.of(StandardCharsets.ISO_8859_1, StandardCharsets.US_ASCII, StandardCharsets.UTF_8)) {
            sum = sum * 31 + Arrays.hashCode(text.getBytes(charset));
            sum = sum * 31 + charset.encode(CharBuffer.wrap(text.toCharArray())).hashCode();
        }
        return sum;
    }

    public static void main(String[] args) {
        for (String alphabet : ALPHABETS) {
            long searched = 0, hashed = 0, encoded = 0;
            for (int round = 0; round < 3_000; round++) {
                String text = text(alphabet, round % 150);
                searched = searched * 31 + search(text);
                hashed = hashed * 31 + hash(text);
                encoded = encoded * 31 + encode(text);
            }
            System.out.println(searched + " " + hashed + " " + encoded);
        }
        System.out.println(Arrays.hashCode((int[]) null) + " " + Arrays.hashCode((byte[]) null));
        try {
            "\u0100abc".getChars(0, 4, new char[3], 0);
        } catch (IndexOutOfBoundsException e) {
            System.out.println(e);
        }
    }
}
