import java.util.Random;

/** Dense double[][] products, in the textbook loop order and in the row-wise order that vectorizes. */
public class MatrixMultiply {
    static final int ORDER = 128;
    static final int REPEATS = 28;

    static double[][] randomMatrix(Random random) {
        double[][] matrix = new double[ORDER][ORDER];
        for (double[] row : matrix) {
            for (int j = 0; j < row.length; j++) {
                row[j] = random.nextDouble() - 0.5;
            }
        }
        return matrix;
    }

    static void rowByDotProducts(double[] left, double[][] right, double[] result) {
        for (int j = 0; j < result.length; j++) {
            double sum = 0;
            for (int k = 0; k < left.length; k++) {
                sum += left[k] * right[k][j];
            }
            result[j] = sum;
        }
    }

    static void rowByScaledRows(double[] left, double[][] right, double[] result) {
        for (int k = 0; k < left.length; k++) {
            double scale = left[k];
            double[] row = right[k];
            for (int j = 0; j < result.length; j++) {
                result[j] += scale * row[j];
            }
        }
    }

    static double[][] multiplyTextbook(double[][] a, double[][] b) {
        double[][] product = new double[a.length][b[0].length];
        for (int i = 0; i < a.length; i++) {
            rowByDotProducts(a[i], b, product[i]);
        }
        return product;
    }

    static double[][] multiplyRowWise(double[][] a, double[][] b) {
        double[][] product = new double[a.length][b[0].length];
        for (int i = 0; i < a.length; i++) {
            rowByScaledRows(a[i], b, product[i]);
        }
        return product;
    }

    static double trace(double[][] matrix) {
        double sum = 0;
        for (int i = 0; i < matrix.length; i++) {
            sum += matrix[i][i];
        }
        return sum;
    }

    static long round() {
        Random random = new Random(2);
        double[][] a = randomMatrix(random);
        double[][] b = randomMatrix(random);
        long sum = 0;
        for (int i = 0; i < REPEATS; i++) {
            a[i][i] += 1;
            double[][] product = multiplyTextbook(a, b);
            for (int j = 0; j < 3; j++) {
                product = multiplyRowWise(product, b);
            }
            sum = sum * 31 + Double.doubleToLongBits(trace(product));
        }
        return sum;
    }

    public static void main(String[] args) throws Exception {
        Rounds.run(args, MatrixMultiply::round);
    }
}
