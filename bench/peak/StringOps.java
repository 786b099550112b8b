import java.util.Locale;
import java.util.SplittableRandom;

/** Builds, searches, splits, compares and hashes strings; most are Latin-1, some are not. */
public class StringOps {
    static final int DOCUMENTS = 2_800;
    static final int LINES = 30;

    static final String[] WORDS = {
        "harbour", "lantern", "of", "meadow", "the", "Copper", "thistle", "and", "window", "gravel", "Orchard", "in",
        "ribbon", "saddle", "thunder", "a", "violet", "walnut", "caf\u00e9", "yarrow", "zephyr", "anchor", "bramble",
    };
    static final String WIDE_WORD = "\u03bb\u03cc\u03b3\u03bf\u03c2";

    static String line(SplittableRandom random, int number) {
        StringBuilder text = new StringBuilder();
        for (int count = 4 + random.nextInt(8); count > 0; count--) {
            text.append(WORDS[random.nextInt(WORDS.length)]).append(' ');
        }
        return "id=" + number + ";size=" + random.nextInt(100_000) + ";text=" + text;
    }

    static String document(SplittableRandom random, boolean wide) {
        StringBuilder document = new StringBuilder();
        for (int i = 0; i < LINES; i++) {
            document.append(line(random, i));
            if (wide && i % 4 == 0) {
                document.append(WIDE_WORD);
            }
            document.append('\n');
        }
        return document.toString();
    }

    static int occurrences(String text, String word) {
        int count = 0;
        for (int at = text.indexOf(word); at >= 0; at = text.indexOf(word, at + word.length())) {
            count++;
        }
        return count;
    }

    static int vowels(String text) {
        int count = 0;
        for (int i = 0; i < text.length(); i++) {
            char c = text.charAt(i);
            if (c == 'a' || c == 'e' || c == 'i' || c == 'o' || c == 'u') {
                count++;
            }
        }
        return count;
    }

    static long field(String field) {
        int separator = field.indexOf('=');
        String key = field.substring(0, separator);
        String value = field.substring(separator + 1).trim();
        return switch (key) {
            case "id", "size" -> Integer.parseInt(value);
            case "text" -> value.replace(' ', '_').toUpperCase(Locale.ROOT).hashCode() + vowels(value);
            default -> throw new IllegalArgumentException(key);
        };
    }

    static long analyse(String document) {
        long sum = document.hashCode() + occurrences(document, "thunder") + occurrences(document, "the ");
        String previous = "";
        for (String line : document.split("\n")) {
            for (String field : line.split(";")) {
                sum = sum * 31 + field(field);
            }
            sum += Integer.signum(line.compareTo(previous)) + (line.endsWith("walnut ") ? 1 : 0);
            previous = line;
        }
        return sum;
    }

    static long round() {
        SplittableRandom random = new SplittableRandom(6);
        long sum = 0;
        for (int i = 0; i < DOCUMENTS; i++) {
            sum = sum * 31 + analyse(document(random, i % 16 == 0));
        }
        return sum;
    }

    public static void main(String[] args) throws Exception {
        Rounds.run(args, StringOps::round);
    }
}
