import java.io.ByteArrayOutputStream;
import java.util.Arrays;
import java.util.Random;

/** LZ77 with hash chains, and its decoder: byte arrays, loops with early exits, and a synchronized stream. */
public class Compression {
    static final int WINDOW = 1 << 15;
    static final int MIN_MATCH = 4;
    static final int MAX_MATCH = 127 + MIN_MATCH;
    static final int MAX_CHAIN = 16;
    static final byte[] TEXT = text(3 << 20);

    static byte[] text(int length) {
        Random random = new Random(1);
        String[] words = new String[2_000];
        Arrays.setAll(words, i -> Long.toString(random.nextLong() >>> 20 + random.nextInt(36), 36) + " ");
        StringBuilder text = new StringBuilder();
        while (text.length() < length) {
            text.append(words[random.nextInt(1 + random.nextInt(words.length))]);
        }
        return text.toString().getBytes();
    }

    static int hash(byte[] data, int at) {
        int word = data[at] | data[at + 1] << 8 | data[at + 2] << 16 | data[at + 3] << 24;
        return word * 0x9e3779b1 >>> 17;
    }

    static int matchLength(byte[] data, int earlier, int at) {
        int limit = Math.min(MAX_MATCH, data.length - at);
        int length = 0;
        while (length < limit && data[earlier + length] == data[at + length]) {
            length++;
        }
        return length;
    }

    /** A byte below 128 is itself. Any other gives a match's length, and the next two its distance. */
    static byte[] compress(byte[] data) {
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        int[] latest = new int[WINDOW];
        int[] previous = new int[WINDOW];
        Arrays.fill(latest, -WINDOW);
        for (int at = 0; at < data.length; ) {
            int best = 0;
            int distance = 0;
            if (at + MIN_MATCH <= data.length) {
                int hash = hash(data, at);
                int earlier = latest[hash];
                for (int tries = 0; tries < MAX_CHAIN && at - earlier < WINDOW; tries++) {
                    int length = matchLength(data, earlier, at);
                    if (length > best) {
                        best = length;
                        distance = at - earlier;
                    }
                    earlier = previous[earlier % WINDOW];
                }
                previous[at % WINDOW] = latest[hash];
                latest[hash] = at;
            }
            if (best < MIN_MATCH) {
                out.write(data[at++]);
            } else {
                out.write(128 + best - MIN_MATCH);
                out.write(distance >> 8);
                out.write(distance);
                at += best;
            }
        }
        return out.toByteArray();
    }

    static byte[] expand(byte[] packed, int length) {
        byte[] data = new byte[length];
        int size = 0;
        for (int at = 0; at < packed.length; ) {
            int first = packed[at++] & 0xff;
            if (first < 128) {
                data[size++] = (byte) first;
                continue;
            }
            int distance = (packed[at++] & 0xff) << 8 | packed[at++] & 0xff;
            for (int end = size + first - 128 + MIN_MATCH; size < end; size++) {
                data[size] = data[size - distance];
            }
        }
        return data;
    }

    static long round() {
        long sum = 0;
        for (int i = 0; i < 3; i++) {
            byte[] packed = compress(TEXT);
            sum += packed.length + Arrays.hashCode(expand(packed, TEXT.length));
        }
        return sum;
    }

    public static void main(String[] args) throws Exception {
        Rounds.run(args, Compression::round);
    }
}
