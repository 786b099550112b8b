import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;

/** A recursive-descent JSON parser that builds maps and lists, and a walk over the result by type tests. */
public class JsonParse {
    static final int ENTRIES = 100;
    static final int REPEATS = 700;

    static final String DOCUMENT = generate();

    static String generate() {
        Random random = new Random(7);
        List<String> entries = new ArrayList<>();
        for (int id = 0; id < ENTRIES; id++) {
            List<Integer> readings = random.ints(random.nextInt(10), -5_000, 5_000).boxed().toList();
            entries.add("{\"id\": " + id
                    + ", \"name\": \"station-" + Integer.toString(random.nextInt(1 << 30), 36) + "\""
                    + ", \"active\": " + random.nextBoolean()
                    + ", \"note\": " + (id % 3 == 0 ? "null" : "\"said \\\"fine\\\"\\nat 20\\u00b0C\"")
                    + ",\n  \"place\": {\"lat\": " + random.nextInt(90) + "." + random.nextInt(10_000)
                    + ", \"lon\": -" + random.nextInt(180) + "." + random.nextInt(10_000) + "}"
                    + ", \"tags\": [\"weather\", \"zone " + id % 7 + "\"], \"readings\": " + readings + "}");
        }
        return "[\n" + String.join(",\n", entries) + "\n]";
    }

    static final class Parser {
        private final String text;
        private int position;

        Parser(String text) {
            this.text = text;
        }

        Object value() {
            return switch (peek()) {
                case '{' -> object();
                case '[' -> array();
                case '"' -> string();
                case 't' -> literal("true", Boolean.TRUE);
                case 'f' -> literal("false", Boolean.FALSE);
                case 'n' -> literal("null", null);
                default -> number();
            };
        }

        private Map<String, Object> object() {
            Map<String, Object> members = new LinkedHashMap<>();
            expect('{');
            if (peek() != '}') {
                do {
                    String key = string();
                    expect(':');
                    members.put(key, value());
                } while (accept(','));
            }
            expect('}');
            return members;
        }

        private List<Object> array() {
            List<Object> elements = new ArrayList<>();
            expect('[');
            if (peek() != ']') {
                do {
                    elements.add(value());
                } while (accept(','));
            }
            expect(']');
            return elements;
        }

        private String string() {
            expect('"');
            StringBuilder unescaped = null;
            int start = position;
            for (char c = text.charAt(position++); c != '"'; c = text.charAt(position++)) {
                if (c == '\\') {
                    if (unescaped == null) {
                        unescaped = new StringBuilder();
                    }
                    unescaped.append(text, start, position - 1).append(escape());
                    start = position;
                }
            }
            int end = position - 1;
            return unescaped == null ? text.substring(start, end) : unescaped.append(text, start, end).toString();
        }

        private char escape() {
            char c = text.charAt(position++);
            return switch (c) {
                case 'b' -> '\b';
                case 'f' -> '\f';
                case 'n' -> '\n';
                case 'r' -> '\r';
                case 't' -> '\t';
                case 'u' -> {
                    position += 4;
                    yield (char) Integer.parseInt(text, position - 4, position, 16);
                }
                default -> c;
            };
        }

        private Object number() {
            int start = position;
            boolean whole = true;
            for (; position < text.length(); position++) {
                char c = text.charAt(position);
                if (c == '.' || c == 'e' || c == 'E') {
                    whole = false;
                } else if (c != '-' && c != '+' && (c < '0' || c > '9')) {
                    break;
                }
            }
            if (whole) {
                return Long.parseLong(text, start, position, 10);
            }
            return Double.parseDouble(text.substring(start, position));
        }

        private Object literal(String word, Object value) {
            if (!text.startsWith(word, position)) {
                throw new IllegalArgumentException("expected " + word + " at " + position);
            }
            position += word.length();
            return value;
        }

        private char peek() {
            while (text.charAt(position) <= ' ') {
                position++;
            }
            return text.charAt(position);
        }

        private boolean accept(char c) {
            if (peek() != c) {
                return false;
            }
            position++;
            return true;
        }

        private void expect(char c) {
            if (!accept(c)) {
                throw new IllegalArgumentException("expected " + c + " at " + position);
            }
        }
    }

    static long digest(Object value) {
        long sum = 1;
        if (value instanceof Map<?, ?> members) {
            for (Map.Entry<?, ?> member : members.entrySet()) {
                sum = sum * 31 + member.getKey().hashCode() + digest(member.getValue());
            }
        } else if (value instanceof List<?> elements) {
            for (Object element : elements) {
                sum = sum * 31 + digest(element);
            }
        } else if (value != null) {
            sum = value.hashCode();
        }
        return sum;
    }

    static long round() {
        long sum = 0;
        for (int i = 0; i < REPEATS; i++) {
            sum = sum * 31 + digest(new Parser(DOCUMENT).value());
        }
        return sum;
    }

    public static void main(String[] args) throws Exception {
        Rounds.run(args, JsonParse::round);
    }
}
