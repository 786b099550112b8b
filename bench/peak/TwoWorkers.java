import java.util.Map;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Phaser;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.LongAdder;
import java.util.concurrent.locks.ReentrantLock;

/** Two pool threads share a map, a queue, counters and a lock. The result does not depend on how they interleave. */
public class TwoWorkers {
    static final int WORKERS = 2;
    static final int PHASES = 8;
    static final int JOBS_PER_PHASE = 3_600;
    static final int EVENTS_PER_JOB = 64;
    static final int KEYS = 1 << 13;

    record Receipt(int job, long digest) {}

    static final class Office {
        final Phaser phaser = new Phaser(WORKERS);
        final AtomicInteger[] nextJob = new AtomicInteger[PHASES];
        final Map<Integer, Long> totals = new ConcurrentHashMap<>();
        final Queue<Receipt> receipts = new ConcurrentLinkedQueue<>();
        final LongAdder oddEvents = new LongAdder();
        final ReentrantLock ledgerLock = new ReentrantLock();
        long ledger;

        Office() {
            for (int phase = 0; phase < PHASES; phase++) {
                nextJob[phase] = new AtomicInteger();
            }
        }

        void work() {
            for (int phase = 0; phase < PHASES; phase++) {
                for (int job; (job = nextJob[phase].getAndIncrement()) < JOBS_PER_PHASE; ) {
                    process(phase * JOBS_PER_PHASE + job);
                }
                phaser.arriveAndAwaitAdvance();
                for (Receipt receipt; (receipt = receipts.poll()) != null; ) {
                    file(receipt);
                }
            }
        }

        void process(int job) {
            long state = job;
            for (int i = 0; i < EVENTS_PER_JOB; i++) {
                state = state * 6364136223846793005L + 1442695040888963407L;
                long amount = state >>> 54;
                totals.merge((int) (state >>> 33) % KEYS, amount, Long::sum);
                if (amount % 2 == 1) {
                    oddEvents.increment();
                }
            }
            receipts.add(new Receipt(job, state));
        }

        void file(Receipt receipt) {
            ledgerLock.lock();
            try {
                ledger += receipt.digest() ^ receipt.job();
            } finally {
                ledgerLock.unlock();
            }
        }

        long summary() {
            long sum = ledger + oddEvents.sum();
            for (Map.Entry<Integer, Long> entry : totals.entrySet()) {
                sum += entry.getKey() * entry.getValue();
            }
            return sum;
        }
    }

    static long round() {
        Office office = new Office();
        ExecutorService pool = Executors.newFixedThreadPool(WORKERS);
        try {
            CompletableFuture<?>[] workers = new CompletableFuture<?>[WORKERS];
            for (int i = 0; i < WORKERS; i++) {
                workers[i] = CompletableFuture.runAsync(office::work, pool);
            }
            CompletableFuture.allOf(workers).join();
        } finally {
            pool.shutdown();
        }
        return office.summary();
    }

    public static void main(String[] args) throws Exception {
        Rounds.run(args, TwoWorkers::round);
    }
}
