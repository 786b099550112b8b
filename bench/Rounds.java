import java.util.concurrent.Callable;

/** Repeats a benchmark. Prints each round's nanoseconds on standard error, and the checksum on standard output. */
final class Rounds {
    static void run(String[] args, Callable<Long> round) throws Exception {
        int rounds = args.length > 0 ? Integer.parseInt(args[0]) : 12;
        long checksum = 0;
        for (int i = 0; i < rounds; i++) {
            long start = System.nanoTime();
            long result = round.call();
            System.err.println("round " + (System.nanoTime() - start));
            if (i > 0 && result != checksum) {
                throw new AssertionError("round " + i + " gave " + result + ", not " + checksum);
            }
            checksum = result;
        }
        System.out.println("checksum " + checksum);
    }
}
