/** Pancake flips over every permutation: short loops on tiny int arrays, with hard-to-predict branches. */
public class Fannkuch {
    static final int SIZE = 9;
    static final int REPEATS = 4;

    static void swap(int[] values, int i, int j) {
        int saved = values[i];
        values[i] = values[j];
        values[j] = saved;
    }

    static void reverse(int[] values, int low, int high) {
        while (low < high) {
            swap(values, low++, high--);
        }
    }

    /** Steps to the next permutation in dictionary order; false after the last. */
    static boolean advance(int[] values) {
        int pivot = values.length - 2;
        while (pivot >= 0 && values[pivot] > values[pivot + 1]) {
            pivot--;
        }
        if (pivot < 0) {
            return false;
        }
        int successor = values.length - 1;
        while (values[successor] < values[pivot]) {
            successor--;
        }
        swap(values, pivot, successor);
        reverse(values, pivot + 1, values.length - 1);
        return true;
    }

    static int countFlips(int[] permutation, int[] stack) {
        System.arraycopy(permutation, 0, stack, 0, permutation.length);
        int flips = 0;
        while (stack[0] != 0) {
            reverse(stack, 0, stack[0]);
            flips++;
        }
        return flips;
    }

    static long survey(int size) {
        int[] permutation = new int[size];
        int[] stack = new int[size];
        for (int i = 0; i < size; i++) {
            permutation[i] = i;
        }
        long total = 0;
        int most = 0;
        do {
            int flips = countFlips(permutation, stack);
            total += flips;
            most = Math.max(most, flips);
        } while (advance(permutation));
        return total * 100 + most;
    }

    static long round() {
        long sum = 0;
        for (int i = 0; i < REPEATS; i++) {
            sum = sum * 31 + survey(SIZE);
        }
        return sum;
    }

    public static void main(String[] args) throws Exception {
        Rounds.run(args, Fannkuch::round);
    }
}
