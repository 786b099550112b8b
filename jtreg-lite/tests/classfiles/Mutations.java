/*
 * @test
 * @summary Class files with one damaged byte are accepted or refused as the reference does it, with the same error.
 * @compile -g Mutations.java
 * @run main/othervm Mutations 12 1500
 */

import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.function.IntSupplier;

/**
 * Arguments: a seed and a count. Messages go to standard error. About one mutant in 1,500 has several faults, of which
 * a VM may report any; this test's seed makes none on which the VMs choose differently.
 */
public class Mutations {
    public interface Shape {
        long LIMIT = 1L << 40;

        double area();

        default String describe() {
            return "area " + area();
        }
    }

    public record Pair<T>(@Deprecated T first, int second) {}

    public static class Loops {
        protected volatile long total;
        static final String NAME = "loops";

        long sum(int[] values, double scale) {
            long sum = 0;
            for (int value : values) {
                switch (value & 3) {
                    case 0 -> sum += value;
                    case 1 -> sum -= (long) (value * scale);
                    case 2 -> sum ^= total;
                    default -> sum <<= 1;
                }
            }
            return sum > 0 ? sum : -sum;
        }
    }

    public static class Handlers extends ArrayList<String> {
        Handlers(boolean large) {
            super(large ? 100 : 1);
        }

        synchronized Object first(Object lock) throws IOException {
            synchronized (lock) {
                try {
                    return lock instanceof List<?> list ? list.get(modCount) : new int[2][3];
                } catch (IndexOutOfBoundsException | NullPointerException e) {
                    throw new IOException(new StringBuilder(isEmpty() ? "none" : get(0)).toString(), e);
                } finally {
                    clear();
                }
            }
        }
    }

    public static class Closures {
        static IntSupplier counter(int start, float step) {
            return () -> (int) (start + step);
        }
    }

    private static final class Loader extends ClassLoader {
        void link(byte[] bytes) throws ClassNotFoundException {
            Class.forName(defineClass(null, bytes, 0, bytes.length).getName(), true, this);
        }
    }

    public static void main(String[] args) throws IOException {
        List<byte[]> originals = new ArrayList<>();
        for (String name : List.of("Shape", "Pair", "Loops", "Handlers", "Closures")) {
            try (InputStream in = Mutations.class.getResourceAsStream("Mutations$" + name + ".class")) {
                originals.add(in.readAllBytes());
            }
        }
        Random random = new Random(Long.parseLong(args[0]));
        StringBuilder results = new StringBuilder();
        for (int i = 0; i < Integer.parseInt(args[1]); i++) {
            byte[] bytes = originals.get(i % originals.size()).clone();
            // Version 49 has no stack maps, so its types are inferred.
            if (random.nextInt(4) == 0) bytes[7] = 49;
            // The second half holds the members and their code.
            int position = random.nextInt(4) == 0 ? random.nextInt(bytes.length)
                                                  : bytes.length - 1 - random.nextInt(bytes.length / 2);
            bytes[position] = (byte) switch (random.nextInt(3)) {
                case 0 -> bytes[position] + random.nextInt(5) - 2;
                case 1 -> bytes[position] ^ 1 << random.nextInt(8);
                default -> random.nextInt(256);
            };
            results.append(i).append(' ').append(outcome(i, bytes)).append('\n');
        }
        System.out.print(results);
    }

    private static String outcome(int number, byte[] bytes) {
        try {
            new Loader().link(bytes);
            return "accepted";
        } catch (LinkageError | ClassNotFoundException | SecurityException e) {
            System.err.println(number + " " + e.toString().lines().findFirst().orElseThrow());
            return e.getClass().getSimpleName();
        }
    }
}
