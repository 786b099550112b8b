/** Repeats a benchmark. Prints each round's nanoseconds on standard error, and the checksum on standard output. */
final class Rounds {
    interface Round {
        long call() throws Throwable;
    }

    private static long call(Round round) {
        try {
            return round.call();
        } catch (Throwable failure) {
            throw new AssertionError(failure);
        }
    }

    static void run(String[] args, Round round) throws Exception {
        int rounds = args.length > 0 ? Integer.parseInt(args[0]) : 12;
        long checksum = 0;
        for (int i = 0; i < rounds; i++) {
            long start = System.nanoTime();
            long result = call(round);
            System.err.println("round " + (System.nanoTime() - start));
            if (i > 0 && result != checksum) {
                throw new AssertionError("round " + i + " gave " + result + ", not " + checksum);
            }
            checksum = result;
        }
        System.out.println("checksum " + checksum);
    }
}
