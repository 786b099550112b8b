import java.util.concurrent.CountDownLatch;
import java.util.concurrent.locks.LockSupport;

/** Two virtual threads hand a token back and forth, at two stack depths; then many short ones are started. One carrier, for steady times. */
public class VirtualPingPong {
    static final int EXCHANGES = 60_000;
    static final int BATCHES = 90;
    static final int BATCH = 1_000;

    static final class Table {
        final Thread[] players = new Thread[2];
        volatile int turn = -1;
        long token = 1;

        long play(int side, int depth) {
            if (depth > 0) return play(side, depth - 1) + depth;
            for (int i = 0; i < EXCHANGES; i++) {
                while (turn != side) LockSupport.park();
                token = token * 31 + i + side;
                turn = 1 - side;
                LockSupport.unpark(players[1 - side]);
            }
            return 0;
        }
    }

    static long rally(int depth) throws InterruptedException {
        Table table = new Table();
        for (int i = 0; i < 2; i++) {
            int side = i;
            table.players[i] = Thread.startVirtualThread(() -> table.play(side, depth));
        }
        table.turn = 0;
        LockSupport.unpark(table.players[0]);
        for (Thread player : table.players) player.join();
        return table.token;
    }

    static long spawn() throws InterruptedException {
        long[] results = new long[BATCH];
        Thread parent = Thread.startVirtualThread(() -> {
            for (int batch = 0; batch < BATCHES; batch++) {
                CountDownLatch done = new CountDownLatch(BATCH);
                for (int i = 0; i < BATCH; i++) {
                    int id = i;
                    Thread.startVirtualThread(() -> {
                        if (id % 2 == 0) Thread.yield();
                        results[id] = results[id] * 3 + id;
                        done.countDown();
                    });
                }
                try {
                    done.await();
                } catch (InterruptedException e) {
                    throw new AssertionError(e);
                }
            }
        });
        parent.join();
        return java.util.Arrays.hashCode(results);
    }

    static long round() throws InterruptedException {
        return rally(0) * 7 + rally(60) + spawn();
    }

    public static void main(String[] args) throws Exception {
        System.setProperty("jdk.virtualThreadScheduler.parallelism", "1");
        Rounds.run(args, VirtualPingPong::round);
    }
}
