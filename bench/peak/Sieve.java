import java.util.Arrays;

/** A segmented sieve of Eratosthenes: strided stores with a variable stride, fills, and scans. */
public class Sieve {
    static final int SEGMENT = 1 << 15;
    static final int SEGMENTS = 1_400;

    static int[] primesUpTo(int limit) {
        boolean[] composite = new boolean[limit + 1];
        int[] primes = new int[limit];
        int count = 0;
        for (int n = 2; n <= limit; n++) {
            if (!composite[n]) {
                primes[count++] = n;
                strike(composite, n * n, n);
            }
        }
        return Arrays.copyOf(primes, count);
    }

    static void strike(boolean[] composite, int first, int stride) {
        for (int i = first; i < composite.length; i += stride) {
            composite[i] = true;
        }
    }

    static void sift(boolean[] composite, int base, int[] primes) {
        Arrays.fill(composite, false);
        for (int prime : primes) {
            int square = prime * prime;
            if (square >= base + composite.length) {
                break;
            }
            int first = square >= base ? square - base : Math.floorMod(-base, prime);
            strike(composite, first, prime);
        }
    }

    static long sumSurvivors(boolean[] composite, int base) {
        long sum = 0;
        for (int i = 0; i < composite.length; i++) {
            if (!composite[i]) {
                sum += base + i;
            }
        }
        return sum;
    }

    static long round() {
        int[] primes = primesUpTo((int) Math.sqrt(SEGMENTS * SEGMENT + 2) + 1);
        boolean[] composite = new boolean[SEGMENT];
        long sum = 0;
        for (int segment = 0; segment < SEGMENTS; segment++) {
            int base = 2 + segment * SEGMENT;
            sift(composite, base, primes);
            sum += sumSurvivors(composite, base);
        }
        return sum;
    }

    public static void main(String[] args) throws Exception {
        Rounds.run(args, Sieve::round);
    }
}
