/*
 * @test
 * @summary Compiled copies and searches that meet a very long job go on with the right results, for short ones too.
 * @run main/othervm -Xbatch -Xmx400m LongJobsInHotCode
 */
import java.util.Arrays;

public class LongJobsInHotCode {
    static volatile boolean done;

    static long work(int[] ints, Object[] references, int count) {
        int[] copy = ints.clone();
        System.arraycopy(ints, 0, copy, 1, count);
        Object[] longer = Arrays.copyOf(references, count + 2);
        return Arrays.hashCode(copy) + longer.length + (longer[1] == null ? 0 : 1);
    }

    public static void main(String[] args) throws InterruptedException {
        int[] few = {1, 2, 3, 4};
        int[] many = new int[6_000_000];
        Arrays.setAll(many, i -> i * 31);
        Object[] references = {"a", "b"};
        Thread stopper = new Thread(() -> {
            while (!done) Thread.getAllStackTraces();
        });
        for (int round = 0; round < 4; round++) {
            long sum = 0;
            for (int i = 0; i < 30_000; i++) sum += work(few, references, i % 4);
            if (round == 1) stopper.start();
            System.out.println(sum + " " + work(many, references, many.length - 1 - round));
            try {
                if (round >= 2) work(few, references, -1);
            } catch (ArrayIndexOutOfBoundsException e) {
                System.out.println(e.getMessage());
            }
        }
        done = true;
    }
}
