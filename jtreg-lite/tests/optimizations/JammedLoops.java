/*
 * @test
 * @summary Sums of several outer trips run side by side, each in its order, and aliases and failed checks end as Java says.
 * @key stress
 */
import java.util.Arrays;
import java.util.Random;

public class JammedLoops {
    // @jit nodes StoreElement = 5 after jam unless -XX:DisablePass=jam
    // @jit deoptimized jam = 1
    // @jit last not traps jam
    static void columns(double[] left, double[][] right, double[] result) {
        for (int j = 0; j < result.length; j++) {
            double sum = 0;
            for (int k = 0; k < left.length; k++) sum += left[k] * right[k][j];
            result[j] = sum;
        }
    }

    // @jit traps jam unless -XX:DisablePass=jam
    // @jit deoptimized jam = 1
    static void rows(float[][] matrix, float[] vector, float[] start) {
        for (int i = 0; i < start.length; i++) {
            float sum = start[i];
            for (int k = 0; k < vector.length; k++) sum += matrix[i][k] * vector[k];
            total += sum;
        }
    }

    static double total;

    // @jit nodes StoreElement = 5 after jam unless -XX:DisablePass=jam
    static double smooth(float[] signal, float[] weights, double[] result, int from, int count) {
        double energy = 0;
        for (int i = from; i < from + count; i++) {
            float near = signal[i];
            double far = i;
            for (int k = 0; k < weights.length; k++) {
                near += signal[i + k] * weights[k];
                far -= 1.0 / (i + 2 * k + 1);
            }
            result[i] = near + far;
            energy = energy * 0.5 + near;
        }
        return energy;
    }

    // @jit nodes StoreElement = 9 after jam unless -XX:DisablePass=jam
    // @jit deoptimized jam = 1
    static void manyColumns(double[][] rows, double[] result) {
        for (int j = 0; j < result.length; j++) {
            double sum = j;
            for (double[] row : rows) sum += row[j];
            result[j] = sum;
        }
    }

    // Each trip needs the sum of the one before.
    // @jit not traps jam
    // @jit nodes StoreElement = 1 after jam
    static void chained(double[] values, float[] result) {
        double last = 1;
        for (int i = 0; i < result.length; i++) {
            double sum = 0;
            for (double value : values) sum += value / (1 + last * last);
            last = sum;
            result[i] = (float) sum;
        }
    }

    // @jit nodes StoreElement = 1 after jam
    static void inPlace(double[] values) {
        for (int i = 0; i < values.length; i++) {
            double sum = 0;
            for (double value : values) sum += value / 64;
            values[i] = sum;
        }
    }

    static void attempt(Runnable work, double[] result) {
        try {
            work.run();
        } catch (RuntimeException e) {
            System.out.println(e.getClass() + " at line " + e.getStackTrace()[0].getLineNumber());
        }
        System.out.println(Arrays.toString(result) + " " + total);
    }

    public static void main(String[] args) {
        Random random = new Random(1);
        double[] left = random.doubles(19).toArray();
        double[][] right = new double[19][];
        Arrays.setAll(right, k -> random.doubles(19).toArray());
        float[][] matrix = new float[19][19];
        float[] signal = new float[60];
        for (float[] row : matrix) for (int k = 0; k < row.length; k++) row[k] = random.nextFloat();
        for (int i = 0; i < signal.length; i++) signal[i] = random.nextFloat();
        double[] result = new double[19];
        double[] smoothed = new double[40];
        float[] floats = new float[19];
        double[][] wide = new double[12][];
        Arrays.setAll(wide, k -> random.doubles(45).toArray());
        double[] sums = new double[45];
        for (int i = 0; i < 3_000; i++) {
            manyColumns(wide, sums);
            columns(left, right, result);
            rows(matrix, matrix[i % 19], floats);
            total += smooth(signal, matrix[0], smoothed, i % 3, 16 + i % 7);
            chained(left, floats);
            inPlace(left.clone());
        }
        System.out.println(total + Arrays.toString(result) + Arrays.toString(smoothed) + Arrays.toString(floats));
        for (int count = -1; count < 10; count++) System.out.println(smooth(signal, new float[count & 3], smoothed, 1, count));
        System.out.println(Arrays.toString(sums));
        wide[5] = new double[21];
        attempt(() -> manyColumns(wide, sums), sums);
        attempt(() -> smooth(signal, matrix[1], smoothed, 31, 11), smoothed);
        attempt(() -> columns(left, right, right[7]), right[7]);
        matrix[10] = new float[18];
        attempt(() -> rows(matrix, matrix[0], floats), result);
        for (int i = 0; i < 3_000; i++) columns(left, right, result);
        attempt(() -> columns(left, right, left), left);
    }
}
