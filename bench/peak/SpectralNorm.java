import java.util.Arrays;

/** Power iteration on a matrix given by a formula: int-to-double conversion and division in a reduction. */
public class SpectralNorm {
    static final int MIN_ORDER = 200;
    static final int MAX_ORDER = 250;
    static final int ITERATIONS = 10;

    static double entry(int row, int column) {
        int diagonal = row + column;
        return 1.0 / (diagonal * (diagonal + 1) / 2 + row + 1);
    }

    static double rowTimes(int row, double[] vector) {
        double sum = 0;
        for (int column = 0; column < vector.length; column++) {
            sum += entry(row, column) * vector[column];
        }
        return sum;
    }

    static double columnTimes(int column, double[] vector) {
        double sum = 0;
        for (int row = 0; row < vector.length; row++) {
            sum += entry(row, column) * vector[row];
        }
        return sum;
    }

    /** Multiplies by the matrix and then by its transpose. */
    static double[] applyGram(double[] vector) {
        double[] image = new double[vector.length];
        for (int i = 0; i < image.length; i++) {
            image[i] = rowTimes(i, vector);
        }
        double[] result = new double[vector.length];
        for (int i = 0; i < result.length; i++) {
            result[i] = columnTimes(i, image);
        }
        return result;
    }

    static double dot(double[] a, double[] b) {
        double sum = 0;
        for (int i = 0; i < a.length; i++) {
            sum += a[i] * b[i];
        }
        return sum;
    }

    static double norm(int order) {
        double[] vector = new double[order];
        Arrays.fill(vector, 1);
        for (int i = 0; i < ITERATIONS; i++) {
            vector = applyGram(vector);
        }
        return Math.sqrt(dot(vector, applyGram(vector)) / dot(vector, vector));
    }

    static long round() {
        long sum = 0;
        for (int order = MIN_ORDER; order < MAX_ORDER; order++) {
            sum = sum * 31 + Double.doubleToLongBits(norm(order));
        }
        return sum;
    }

    public static void main(String[] args) throws Exception {
        Rounds.run(args, SpectralNorm::round);
    }
}
