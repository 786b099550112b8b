import java.util.Arrays;
import java.util.Optional;
import java.util.function.UnaryOperator;

/** An immutable hash trie, as functional languages use: copies of small arrays, type tests, Optional and lambdas. */
public class PersistentMap {
    sealed interface Node<K, V> permits Leaf, Branch {}

    record Leaf<K, V>(K key, V value) implements Node<K, V> {}

    record Branch<K, V>(int present, Node<K, V>[] children) implements Node<K, V> {
        int indexOf(int bit) {
            return Integer.bitCount(present & bit - 1);
        }
    }

    static int bitOf(Object key, int shift) {
        return 1 << (key.hashCode() * 0x9e3779b1 >>> shift & 31);
    }

    static <K, V> Optional<V> get(Node<K, V> node, K key) {
        for (int shift = 0; node instanceof Branch<K, V> branch; shift += 5) {
            int bit = bitOf(key, shift);
            node = (branch.present & bit) == 0 ? null : branch.children[branch.indexOf(bit)];
        }
        return node instanceof Leaf<K, V> leaf && leaf.key.equals(key) ? Optional.of(leaf.value) : Optional.empty();
    }

    /** Different keys must have different hash codes. */
    @SuppressWarnings("unchecked")
    static <K, V> Node<K, V> put(Node<K, V> node, Leaf<K, V> entry, int shift) {
        if (node instanceof Leaf<K, V> leaf && !leaf.key.equals(entry.key)) {
            node = new Branch<K, V>(bitOf(leaf.key, shift), new Node[] {leaf});
        }
        if (!(node instanceof Branch<K, V> branch)) {
            return entry;
        }
        int bit = bitOf(entry.key, shift);
        int index = branch.indexOf(bit);
        Node<K, V>[] children;
        if ((branch.present & bit) != 0) {
            children = branch.children.clone();
            children[index] = put(children[index], entry, shift + 5);
        } else {
            children = Arrays.copyOf(branch.children, branch.children.length + 1);
            System.arraycopy(branch.children, index, children, index + 1, branch.children.length - index);
            children[index] = entry;
        }
        return new Branch<>(branch.present | bit, children);
    }

    static <K, V> Node<K, V> update(Node<K, V> map, K key, V initial, UnaryOperator<V> change) {
        return put(map, new Leaf<>(key, get(map, key).map(change).orElse(initial)), 0);
    }

    static long round() {
        Node<Integer, Long> map = null;
        for (int i = 0; i < 1_000_000; i++) {
            long amount = i;
            map = update(map, (int) (amount * 7_919 % 20_011), 0L, total -> total + amount);
        }
        long sum = 0;
        for (int key = 0; key < 40_000; key++) {
            sum = sum * 31 + get(map, key).orElse(-1L);
        }
        return sum;
    }

    public static void main(String[] args) throws Exception {
        Rounds.run(args, PersistentMap::round);
    }
}
