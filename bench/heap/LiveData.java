import java.util.ArrayList;
import java.util.HashMap;
import java.util.Map;
import java.util.Random;

/** Builds about as many megabytes of live data as it is told, in one of three shapes, and times a full collection. */
public class LiveData {
    static final int NODE_BYTES = 24;
    static final int ENTRY_BYTES = 96;

    static final class Node {
        Node left;
        Node right;
        long value;
    }

    static Node tree(int nodes) {
        if (nodes == 0) {
            return null;
        }
        Node node = new Node();
        node.left = tree((nodes - 1) / 2);
        node.right = tree(nodes / 2);
        return node;
    }

    /** Each node refers to two others at random, so no order of tracing is kind to the cache. */
    static Object tangle(int nodes) {
        Random random = new Random(1);
        ArrayList<Node> all = new ArrayList<>(nodes);
        for (int i = 0; i < nodes; i++) {
            Node node = new Node();
            all.add(node);
            node.left = all.get(random.nextInt(i + 1));
            node.right = all.get(random.nextInt(i + 1));
        }
        return all;
    }

    static Object map(int entries) {
        Map<Integer, String> map = new HashMap<>();
        for (int i = 0; i < entries; i++) {
            map.put(i * 0x9e3779b9, Integer.toString(i));
        }
        return map;
    }

    static Object live;

    public static void main(String[] args) {
        long bytes = Long.parseLong(args[1]) << 20;
        long start = System.nanoTime();
        live = switch (args[0]) {
            case "tree" -> tree((int) (bytes / NODE_BYTES));
            case "tangle" -> tangle((int) (bytes / (NODE_BYTES + Integer.BYTES)));
            case "map" -> map((int) (bytes / ENTRY_BYTES));
            default -> throw new IllegalArgumentException("usage: LiveData tree|tangle|map MEGABYTES");
        };
        long built = System.nanoTime();
        System.gc();
        long collected = System.nanoTime();
        System.out.printf("built in %d ms, collected in %d ms%n", (built - start) / 1_000_000, (collected - built) / 1_000_000);
    }
}
