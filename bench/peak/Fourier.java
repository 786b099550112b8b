/** A fast Fourier transform and a smoothing stencil: strided double arrays, and sines and cosines. */
public class Fourier {
    static final int POINTS = 1 << 12;
    static final int SIDE = 256;

    static void swap(double[] values, int i, int j) {
        double value = values[i];
        values[i] = values[j];
        values[j] = value;
    }

    static void transform(double[] real, double[] imaginary) {
        for (int i = 0; i < POINTS; i++) {
            int j = Integer.reverse(i) >>> Integer.numberOfLeadingZeros(POINTS - 1);
            if (i < j) {
                swap(real, i, j);
                swap(imaginary, i, j);
            }
        }
        for (int half = 1; half < POINTS; half *= 2) {
            for (int k = 0; k < half; k++) {
                double cos = Math.cos(-Math.PI * k / half);
                double sin = Math.sin(-Math.PI * k / half);
                for (int i = k; i < POINTS; i += 2 * half) {
                    double re = real[i + half] * cos - imaginary[i + half] * sin;
                    double im = real[i + half] * sin + imaginary[i + half] * cos;
                    real[i + half] = real[i] - re;
                    imaginary[i + half] = imaginary[i] - im;
                    real[i] += re;
                    imaginary[i] += im;
                }
            }
        }
    }

    static void smooth(double[][] from, double[][] to) {
        for (int y = 1; y < SIDE - 1; y++) {
            for (int x = 1; x < SIDE - 1; x++) {
                to[y][x] = 0.25 * (from[y - 1][x] + from[y + 1][x] + from[y][x - 1] + from[y][x + 1]);
            }
        }
    }

    static long round() {
        double[][] grid = new double[SIDE][SIDE];
        for (int y = 0; y < SIDE; y++) {
            double[] real = new double[POINTS];
            double[] imaginary = new double[POINTS];
            for (int i = 0; i < POINTS; i++) {
                real[i] = i * (y + 3) % 17;
            }
            transform(real, imaginary);
            for (int x = 0; x < SIDE; x++) {
                grid[y][x] = Math.sqrt(real[x] * real[x] + imaginary[x] * imaginary[x]);
            }
        }
        double[][] scratch = new double[SIDE][SIDE];
        for (int step = 0; step < 600; step++) {
            smooth(grid, scratch);
            smooth(scratch, grid);
        }
        return Math.round(grid[SIDE / 2][SIDE / 2] * 1_000);  // Coarse: a sine's last bit is the VM's choice.
    }

    public static void main(String[] args) throws Exception {
        Rounds.run(args, Fourier::round);
    }
}
