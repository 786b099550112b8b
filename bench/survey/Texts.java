import static java.nio.charset.StandardCharsets.*;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.util.Base64;

/** Strings and encodings. */
final class Texts extends Survey {
    static final String NARROW = "the quick brown fox jumps over a lazy dog and ".repeat(22) + "the end!";
    static final String NARROW_TWIN = new String(NARROW.toCharArray());
    static final String WIDE = NARROW + '\u20ac';
    static final String WIDE_TWIN = new String(WIDE.toCharArray());
    static final String[] WORDS = {"Content-Length", "Content-Type", "a header", new String("Content-Type".toCharArray())};

    static {
        add("String.equals, Latin-1", n -> { long s = 0; for (int i = 0; i < n; i++) s += NARROW.equals(NARROW_TWIN) ? 1 : 0; return s; });
        add("String.compareTo, Latin-1", n -> { long s = 0; for (int i = 0; i < n; i++) s += NARROW.compareTo(NARROW_TWIN); return s; });
        add("String.indexOf a char, Latin-1", n -> { long s = 0; for (int i = 0; i < n; i++) s += NARROW.indexOf('!', i & 1); return s; });
        add("String.indexOf a word, Latin-1", n -> { long s = 0; for (int i = 0; i < n; i++) s += NARROW.indexOf("end!", i & 1); return s; });
        add("String.lastIndexOf, Latin-1", n -> { long s = 0; for (int i = 0; i < n; i++) s += NARROW.lastIndexOf('?', 2000 - (i & 1)); return s; });
        add("String.hashCode, Latin-1", n -> { long s = 0; for (int i = 0; i < n; i++) s += NARROW.substring(1).hashCode(); return s; });
        add("String.toCharArray, Latin-1", n -> { long s = 0; for (int i = 0; i < n; i++) sink = NARROW.toCharArray(); return s; });
        add("String of chars, Latin-1", n -> { char[] chars = NARROW.toCharArray(); long s = 0; for (int i = 0; i < n; i++) sink = new String(chars); return s; });
        add("String.getBytes as UTF-8, Latin-1", n -> { long s = 0; for (int i = 0; i < n; i++) sink = NARROW.getBytes(UTF_8); return s; });
        add("String.getBytes as ISO-8859-1, Latin-1", n -> { long s = 0; for (int i = 0; i < n; i++) sink = NARROW.getBytes(ISO_8859_1); return s; });
        add("StringBuilder.append, Latin-1", n -> { long s = 0; for (int i = 0; i < n; i++) sink = new StringBuilder().append(NARROW).append(i).append('x').toString(); return s; });
        add("String.equals, UTF-16", n -> { long s = 0; for (int i = 0; i < n; i++) s += WIDE.equals(WIDE_TWIN) ? 1 : 0; return s; });
        add("String.compareTo, UTF-16", n -> { long s = 0; for (int i = 0; i < n; i++) s += WIDE.compareTo(WIDE_TWIN); return s; });
        add("String.indexOf a char, UTF-16", n -> { long s = 0; for (int i = 0; i < n; i++) s += WIDE.indexOf('!', i & 1); return s; });
        add("String.indexOf a word, UTF-16", n -> { long s = 0; for (int i = 0; i < n; i++) s += WIDE.indexOf("end!", i & 1); return s; });
        add("String.lastIndexOf, UTF-16", n -> { long s = 0; for (int i = 0; i < n; i++) s += WIDE.lastIndexOf('?', 2000 - (i & 1)); return s; });
        add("String.hashCode, UTF-16", n -> { long s = 0; for (int i = 0; i < n; i++) s += WIDE.substring(1).hashCode(); return s; });
        add("String.toCharArray, UTF-16", n -> { long s = 0; for (int i = 0; i < n; i++) sink = WIDE.toCharArray(); return s; });
        add("String of chars, UTF-16", n -> { char[] chars = WIDE.toCharArray(); long s = 0; for (int i = 0; i < n; i++) sink = new String(chars); return s; });
        add("String.getBytes as UTF-8, UTF-16", n -> { long s = 0; for (int i = 0; i < n; i++) sink = WIDE.getBytes(UTF_8); return s; });
        add("String.getBytes as ISO-8859-1, UTF-16", n -> { long s = 0; for (int i = 0; i < n; i++) sink = WIDE.getBytes(ISO_8859_1); return s; });
        add("StringBuilder.append, UTF-16", n -> { long s = 0; for (int i = 0; i < n; i++) sink = new StringBuilder().append(WIDE).append(i).append('x').toString(); return s; });
        add("String.compareTo, Latin-1 with UTF-16", n -> { long s = 0; for (int i = 0; i < n; i++) s += NARROW.compareTo(WIDE); return s; });
        add("String.compareTo, UTF-16 with Latin-1", n -> { long s = 0; for (int i = 0; i < n; i++) s += WIDE.compareTo(NARROW); return s; });
        add("String.indexOf a wide word", n -> { long s = 0; for (int i = 0; i < n; i++) s += WIDE.indexOf("!\u20ac", i & 1); return s; });
        add("String.equals, short", n -> { long s = 0; for (int i = 0; i < n; i++) s += WORDS[i & 3].equals(WORDS[i >> 2 & 3]) ? 1 : 0; return s; });
        add("String.compareTo, short", n -> { long s = 0; for (int i = 0; i < n; i++) s += WORDS[i & 3].compareTo(WORDS[i >> 2 & 3]); return s; });
        add("String.indexOf, short", n -> { long s = 0; for (int i = 0; i < n; i++) s += WORDS[i & 3].indexOf('e'); return s; });
        add("String.contains, short", n -> { long s = 0; for (int i = 0; i < n; i++) s += WORDS[i & 3].contains("ea") ? 1 : 0; return s; });
        add("String of UTF-8", n -> { byte[] bytes = NARROW.getBytes(UTF_8); long s = 0; for (int i = 0; i < n; i++) sink = new String(bytes, UTF_8); return s; });
        add("String.intern", n -> { long s = 0; for (int i = 0; i < n; i++) s += WORDS[i & 3].intern().length(); return s; });
        add("StringBuilder, short", n -> { long s = 0; for (int i = 0; i < n; i++) sink = new StringBuilder().append(WORDS[i & 3]).append(':').append(i).toString(); return s; });
        add("StringBuffer, short", n -> { long s = 0; for (int i = 0; i < n; i++) sink = new StringBuffer().append(WORDS[i & 3]).append(':').append(i).toString(); return s; });
        add("CharsetEncoder, UTF_8", n -> { var encoder = UTF_8.newEncoder(); var chars = CharBuffer.wrap(NARROW.toCharArray()); var bytes = ByteBuffer.allocate(2000); long s = 0; for (int i = 0; i < n; i++) { encoder.encode(chars.clear(), bytes.clear(), true); s += bytes.position(); } return s; });
        add("CharsetDecoder, UTF_8", n -> { var decoder = UTF_8.newDecoder(); var chars = CharBuffer.allocate(2000); var bytes = ByteBuffer.wrap(NARROW.getBytes(UTF_8)); long s = 0; for (int i = 0; i < n; i++) { decoder.decode(bytes.clear(), chars.clear(), true); s += chars.position(); } return s; });
        add("CharsetEncoder, ISO_8859_1", n -> { var encoder = ISO_8859_1.newEncoder(); var chars = CharBuffer.wrap(NARROW.toCharArray()); var bytes = ByteBuffer.allocate(2000); long s = 0; for (int i = 0; i < n; i++) { encoder.encode(chars.clear(), bytes.clear(), true); s += bytes.position(); } return s; });
        add("CharsetDecoder, ISO_8859_1", n -> { var decoder = ISO_8859_1.newDecoder(); var chars = CharBuffer.allocate(2000); var bytes = ByteBuffer.wrap(NARROW.getBytes(ISO_8859_1)); long s = 0; for (int i = 0; i < n; i++) { decoder.decode(bytes.clear(), chars.clear(), true); s += chars.position(); } return s; });
        add("CharsetEncoder, US_ASCII", n -> { var encoder = US_ASCII.newEncoder(); var chars = CharBuffer.wrap(NARROW.toCharArray()); var bytes = ByteBuffer.allocate(2000); long s = 0; for (int i = 0; i < n; i++) { encoder.encode(chars.clear(), bytes.clear(), true); s += bytes.position(); } return s; });
        add("CharsetDecoder, US_ASCII", n -> { var decoder = US_ASCII.newDecoder(); var chars = CharBuffer.allocate(2000); var bytes = ByteBuffer.wrap(NARROW.getBytes(US_ASCII)); long s = 0; for (int i = 0; i < n; i++) { decoder.decode(bytes.clear(), chars.clear(), true); s += chars.position(); } return s; });
        add("Character.isDigit", n -> { long s = 0; for (int i = 0; i < n; i++) s += Character.isDigit(INTS[i & MASK] & 127) ? 1 : 0; return s; });
        add("Character.isLowerCase", n -> { long s = 0; for (int i = 0; i < n; i++) s += Character.isLowerCase(INTS[i & MASK] & 127) ? 1 : 0; return s; });
        add("Character.isUpperCase", n -> { long s = 0; for (int i = 0; i < n; i++) s += Character.isUpperCase(INTS[i & MASK] & 127) ? 1 : 0; return s; });
        add("Character.isWhitespace", n -> { long s = 0; for (int i = 0; i < n; i++) s += Character.isWhitespace(INTS[i & MASK] & 127) ? 1 : 0; return s; });
        add("Base64 encode, basic", n -> { byte[] text = new byte[23_000]; long s = 0; for (int i = 0; i < n; i++) s += Base64.getEncoder().encode(BYTES, text); return s; });
        add("Base64 decode, basic", n -> { byte[] text = Base64.getEncoder().encode(BYTES), bytes = new byte[23_000]; long s = 0; for (int i = 0; i < n; i++) s += Base64.getDecoder().decode(text, bytes); return s; });
        add("Base64 encode, URL", n -> { byte[] text = new byte[23_000]; long s = 0; for (int i = 0; i < n; i++) s += Base64.getUrlEncoder().encode(BYTES, text); return s; });
        add("Base64 decode, URL", n -> { byte[] text = Base64.getUrlEncoder().encode(BYTES), bytes = new byte[23_000]; long s = 0; for (int i = 0; i < n; i++) s += Base64.getUrlDecoder().decode(text, bytes); return s; });
        add("Base64 encode, MIME", n -> { byte[] text = new byte[23_000]; long s = 0; for (int i = 0; i < n; i++) s += Base64.getMimeEncoder().encode(BYTES, text); return s; });
        add("Base64 decode, MIME", n -> { byte[] text = Base64.getMimeEncoder().encode(BYTES), bytes = new byte[23_000]; long s = 0; for (int i = 0; i < n; i++) s += Base64.getMimeDecoder().decode(text, bytes); return s; });
    }
}
