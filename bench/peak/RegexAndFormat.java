import java.time.LocalDate;
import java.util.Locale;
import java.util.Random;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Writes log lines with the library's formatters and reads them with regular expressions: wide, branchy code. */
public class RegexAndFormat {
    static final String[] PATHS = {"/index.html", "/api/users/", "/api/orders/", "/static/logo.png"};
    static final Pattern LINE = Pattern.compile("(\\d{4}-\\d\\d-\\d\\d) (GET|POST) (\\S+) (\\d+) ([0-9.]+)ms");
    static final Pattern RESOURCE = Pattern.compile("/api/([a-z]+)/\\d+");

    static long round() {
        Random random = new Random(3);
        long sum = 0;
        for (int i = 0; i < 80_000; i++) {
            String line = String.format(Locale.ROOT, "%s %s %s%d %d %.2fms", LocalDate.ofEpochDay(19_000 + i % 900),
                    i % 5 == 0 ? "POST" : "GET", PATHS[random.nextInt(PATHS.length)], random.nextInt(10_000),
                    200 + random.nextInt(3) * 100, random.nextDouble() * 50);
            Matcher fields = LINE.matcher(line);
            if (!fields.matches()) {
                throw new AssertionError(line);
            }
            sum += LocalDate.parse(fields.group(1)).getDayOfYear() + Integer.parseInt(fields.group(4));
            sum += (long) Double.parseDouble(fields.group(5));
            sum += RESOURCE.matcher(fields.group(3)).replaceAll("$1").length();
        }
        return sum;
    }

    public static void main(String[] args) throws Exception {
        Rounds.run(args, RegexAndFormat::round);
    }
}
