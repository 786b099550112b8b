import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Comparator;
import java.util.List;
import java.util.PriorityQueue;
import java.util.Random;

/** Dijkstra and breadth-first search on a graph of objects: pointer chasing, a heap, a deque and iterators. */
public class ShortestPaths {
    static final int TOWNS = 20_000;
    static final List<Town> MAP = map();

    record Road(Town to, int length) {}

    record Town(int id, List<Road> roads) {}

    record Arrival(Town town, long time) {}

    static List<Town> map() {
        Random random = new Random(2);
        List<Town> towns = new ArrayList<>();
        for (int id = 0; id < TOWNS; id++) {
            towns.add(new Town(id, new ArrayList<>()));
        }
        for (Town town : towns) {
            for (int i = 0; i < 3; i++) {
                Town other = towns.get((town.id + 1 + random.nextInt(300)) % TOWNS);
                int length = 1 + random.nextInt(100);
                town.roads.add(new Road(other, length));
                other.roads.add(new Road(town, length));
            }
        }
        return towns;
    }

    static long totalDistance(Town start) {
        long[] best = new long[TOWNS];
        Arrays.fill(best, Long.MAX_VALUE);
        PriorityQueue<Arrival> queue = new PriorityQueue<>(Comparator.comparingLong(Arrival::time));
        queue.add(new Arrival(start, best[start.id] = 0));
        long total = 0;
        for (Arrival arrival; (arrival = queue.poll()) != null; ) {
            if (arrival.time > best[arrival.town.id]) {
                continue;
            }
            total += arrival.time;
            for (Road road : arrival.town.roads) {
                long time = arrival.time + road.length;
                if (time < best[road.to.id]) {
                    queue.add(new Arrival(road.to, best[road.to.id] = time));
                }
            }
        }
        return total;
    }

    static int lastReached(Town start) {
        BitSet seen = new BitSet();
        ArrayDeque<Town> queue = new ArrayDeque<>(List.of(start));
        Town town = start;
        while (!queue.isEmpty()) {
            town = queue.remove();
            for (Road road : town.roads) {
                if (!seen.get(road.to.id)) {
                    seen.set(road.to.id);
                    queue.add(road.to);
                }
            }
        }
        return town.id;
    }

    static long round() {
        long sum = 0;
        for (int id = 0; id < TOWNS; id += 500) {
            sum += totalDistance(MAP.get(id)) + lastReached(MAP.get(id));
        }
        return sum;
    }

    public static void main(String[] args) throws Exception {
        Rounds.run(args, ShortestPaths::round);
    }
}
