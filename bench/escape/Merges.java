import java.util.Optional;

/** Objects that meet each other, null or an existing object after a branch, or that are carried round a loop. */
public class Merges {
    record Vector(int x, int y) {
        Vector plus(Vector other) {
            return new Vector(x + other.x, y + other.y);
        }
    }

    static int walk(int i) {
        Vector position = (i & 1) == 0 ? new Vector(i, 1) : new Vector(2, i);
        Vector farthest = null;
        for (int step = 0; step < 2 + (i & 3); step++) {
            position = position.plus(new Vector(step, 1 - step));
            if (farthest == null || position.y() > farthest.y()) farthest = new Vector(step, position.y());
        }
        return position.x() + farthest.x();
    }

    static int stages(int i) {
        return Optional.of(new Vector(i, 2 * i))
                .filter(vector -> vector.x() % 4 != 0)
                .map(vector -> vector.plus(vector))
                .orElseGet(() -> new Vector(0, 1))
                .y();
    }

    public static void main(String[] args) throws Exception {
        Rounds.run(args, () -> {
            long sum = 0;
            for (int i = 0; i < 5_000_000; i++) sum += walk(i) ^ stages(i);
            return sum;
        });
    }
}
