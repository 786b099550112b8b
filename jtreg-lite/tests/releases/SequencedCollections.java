/*
 * @test
 * @summary Sequenced collections and their reversed views agree with a model; array and string hashes agree with plain loops.
 * @requires jdk.version.major >= 21
 * @run main/othervm SequencedCollections
 */
import java.nio.charset.StandardCharsets;
import java.util.*;
import java.util.concurrent.*;
import java.util.function.Supplier;

public class SequencedCollections {
    static void attempt(String label, Supplier<Object> action) {
        try {
            System.out.println(label + ": " + action.get());
        } catch (RuntimeException e) {
            System.out.println(label + ": " + e.getClass().getSimpleName());
        }
    }

    /** Works at both ends, through the collection and through its view; a ring of ints says what must come out. */
    static long exercise(SequencedCollection<Integer> items, int steps) {
        SequencedCollection<Integer> view = items.reversed();
        int[] ring = new int[64];
        int head = 0, size = 0;
        long hash = 0;
        Random random = new Random(21);
        for (int step = 0; step < steps; step++) {
            boolean front = random.nextBoolean(), mirrored = random.nextBoolean();
            SequencedCollection<Integer> target = mirrored ? view : items;
            if (size == 0 || size < ring.length && random.nextInt(5) < 3) {
                if (front != mirrored) target.addFirst(step);
                else target.addLast(step);
                ring[(front ? --head : head + size) & 63] = step;
                size++;
            } else {
                int got = front != mirrored ? target.removeFirst() : target.removeLast();
                size--;
                if (got != ring[(front ? head++ : head + size) & 63]) throw new AssertionError("step " + step);
                hash = hash * 31 + got;
            }
            if (size > 0 && !items.getFirst().equals(view.getLast())) throw new AssertionError("ends at " + step);
            if (step % 500 == 0) for (int item : view) hash = hash * 7 + item;
        }
        return hash;
    }

    /** Inherits all of the new methods as defaults. */
    static final class Squares extends AbstractList<Integer> {
        @Override public Integer get(int index) { return Objects.checkIndex(index, 6) * index; }
        @Override public int size() { return 6; }
    }

    static void maps() {
        LinkedHashMap<String, Integer> map = new LinkedHashMap<>();
        for (String key : "iron tin zinc lead".split(" ")) map.put(key, key.length());
        map.putFirst("lead", 82);
        map.putLast("iron", 26);
        SequencedMap<String, Integer> view = map.reversed();
        view.putLast("gold", 79);
        System.out.println(map + " " + view.sequencedKeySet() + " " + view.sequencedValues().reversed() + " " + view.pollFirstEntry() + " " + map.lastEntry());
        attempt("entry is a snapshot", () -> map.firstEntry().setValue(1));
        attempt("sorted putFirst", () -> new TreeMap<>(map).putFirst("a", 1));
        attempt("sorted view", () -> new ConcurrentSkipListMap<>(map).reversed().headMap("lead"));
        attempt("unmodifiable", () -> Collections.unmodifiableSequencedMap(map).reversed().pollLastEntry());

        LinkedHashMap<Integer, Integer> cache = new LinkedHashMap<>(16, 0.75f, true);
        Random random = new Random(5);
        long hits = 0, evicted = 0;
        for (int i = 0; i < 150_000; i++) {
            int key = random.nextInt(40) * random.nextInt(8);
            if (cache.get(key) != null) hits++;
            else cache.putLast(key, i);
            if (cache.size() > 48) evicted += cache.pollFirstEntry().getValue();
        }
        System.out.println("cache " + hits + " " + evicted + " " + cache.sequencedKeySet().reversed().stream().limit(6).toList());
    }

    /** The library now sends all of these through one routine, and scans text for its first byte above 127. */
    static void hashesAndText() {
        Random random = new Random(8);
        long total = 0;
        for (int round = 0; round < 6_000; round++) {
            int length = round % 131, ofBytes = 1, ofShorts = 1, ofChars = 1, ofInts = 1, ofLatin = 0, ofWide = 0;
            byte[] bytes = new byte[length];
            short[] shorts = new short[length];
            char[] chars = new char[length], latin = new char[length];
            int[] ints = new int[length];
            for (int i = 0; i < length; i++) {
                ofInts = 31 * ofInts + (ints[i] = random.nextInt());
                ofBytes = 31 * ofBytes + (bytes[i] = (byte) ints[i]);
                ofShorts = 31 * ofShorts + (shorts[i] = (short) ints[i]);
                ofChars = 31 * ofChars + (chars[i] = (char) (ints[i] & (i < round % 67 ? 0x7f : 0xcfff)));
                ofLatin = 31 * ofLatin + (latin[i] = (char) (ints[i] & (i < round % 53 ? 0x7f : 0xff)));
                ofWide = 31 * ofWide + chars[i];
            }
            String narrow = new String(latin), wide = new String(chars);
            if (Arrays.hashCode(bytes) != ofBytes || Arrays.hashCode(shorts) != ofShorts || Arrays.hashCode(chars) != ofChars
                    || Arrays.hashCode(ints) != ofInts || narrow.hashCode() != ofLatin || wide.hashCode() != ofWide) throw new AssertionError("hash " + round);
            for (String text : List.of(narrow, wide)) {
                byte[] encoded = text.getBytes(StandardCharsets.UTF_8);
                if (!new String(encoded, StandardCharsets.UTF_8).equals(text)) throw new AssertionError("text " + round);
                total = total * 3 + encoded.length + new String(encoded, StandardCharsets.US_ASCII).hashCode();
            }
        }
        System.out.println("hashes and text " + total);
    }

    public static void main(String[] args) {
        List<SequencedCollection<Integer>> kinds = List.of(new ArrayList<>(), new LinkedList<>(), new ArrayDeque<>(), new LinkedHashSet<>(), new Vector<>(),
                new CopyOnWriteArrayList<>(), new ConcurrentLinkedDeque<>(), new LinkedBlockingDeque<>(), Collections.newSequencedSetFromMap(new LinkedHashMap<>()));
        for (SequencedCollection<Integer> kind : kinds) System.out.println(kind.getClass().getSimpleName() + " " + exercise(kind, 25_000) + " " + kind.size());

        List<Integer> list = new ArrayList<>(List.of(1, 2, 3, 4, 5, 6));
        list.reversed().subList(1, 4).sort(null);
        list.reversed().add(0);
        System.out.println(list + " " + list.reversed() + " " + list.reversed().reversed().equals(list) + " " + list.reversed().indexOf(6));
        System.out.println(new Squares().reversed() + " " + new Squares().getLast() + " " + new TreeSet<>(list).reversed().tailSet(3));
        attempt("empty", () -> new ArrayList<>().getFirst());
        attempt("immutable", () -> List.of(1, 2).reversed().removeLast());
        attempt("default removal", () -> new Squares().removeFirst());
        attempt("changed under a view", () -> {
            for (int item : list.reversed()) list.addFirst(item);
            return list;
        });
        maps();
        hashesAndText();
    }
}
