/** Numerical methods: a Fourier transform, Gaussian elimination, heat flow, conjugate gradients and clustering. */
public class Numerics {
    static double noise(int i) {
        return (i * 0x9e3779b1 * (i + 7) >>> 8) / (double) (1 << 24);
    }

    static void fourier(double[] re, double[] im) {
        int n = re.length;
        for (int i = 1, j = 0; i < n; i++) {
            int bit = n >> 1;
            for (; (j & bit) != 0; bit >>= 1) j ^= bit;
            j ^= bit;
            if (i < j) {
                double real = re[i], imaginary = im[i];
                re[i] = re[j];
                im[i] = im[j];
                re[j] = real;
                im[j] = imaginary;
            }
        }
        double stepRe = -1, stepIm = 0;
        for (int half = 1; half < n; half *= 2) {
            for (int start = 0; start < n; start += 2 * half) {
                double turnRe = 1, turnIm = 0;
                for (int low = start, high = start + half; low < start + half; low++, high++) {
                    double real = re[high] * turnRe - im[high] * turnIm, imaginary = re[high] * turnIm + im[high] * turnRe;
                    re[high] = re[low] - real;
                    im[high] = im[low] - imaginary;
                    re[low] += real;
                    im[low] += imaginary;
                    double turned = turnRe * stepRe - turnIm * stepIm;
                    turnIm = turnRe * stepIm + turnIm * stepRe;
                    turnRe = turned;
                }
            }
            stepIm = -Math.sqrt((1 - stepRe) / 2);
            stepRe = Math.sqrt((1 + stepRe) / 2);
        }
    }

    static double lastPivot(int n) {
        double[][] rows = new double[n][n];
        for (int i = 0; i < n; i++) for (int j = 0; j < n; j++) rows[i][j] = noise(i * n + j);
        for (int column = 0; column < n; column++) {
            int largest = column;
            for (int i = column + 1; i < n; i++) {
                if (Math.abs(rows[i][column]) > Math.abs(rows[largest][column])) largest = i;
            }
            double[] pivot = rows[largest];
            rows[largest] = rows[column];
            rows[column] = pivot;
            for (int i = column + 1; i < n; i++) {
                double[] row = rows[i];
                double factor = row[column] / pivot[column];
                for (int j = column; j < n; j++) row[j] -= factor * pivot[j];
            }
        }
        return rows[n - 1][n - 1];
    }

    static double heat(int side, int steps) {
        double[][] plate = new double[side][side];
        java.util.Arrays.fill(plate[0], 100);
        for (int step = 0; step < steps; step++) {
            for (int y = 1; y < side - 1; y++) {
                for (int x = 1; x < side - 1; x++) {
                    double around = plate[y - 1][x] + plate[y + 1][x] + plate[y][x - 1] + plate[y][x + 1];
                    plate[y][x] += 1.5 * (around * 0.25 - plate[y][x]);
                }
            }
        }
        return plate[side / 4][side / 2];
    }

    static double dot(double[] x, double[] y) {
        double sum = 0;
        for (int i = 0; i < x.length; i++) sum += x[i] * y[i];
        return sum;
    }

    static double conjugateGradients(int n, int steps) {
        double[] x = new double[n], rest = new double[n], product = new double[n];
        for (int i = 0; i < n; i++) rest[i] = noise(i);
        double[] direction = rest.clone();
        double error = dot(rest, rest);
        for (int step = 0; step < steps; step++) {
            for (int i = 0; i < n; i++) {
                product[i] = 2.001 * direction[i] - (i > 0 ? direction[i - 1] : 0) - (i + 1 < n ? direction[i + 1] : 0);
            }
            double length = error / dot(direction, product), before = error;
            for (int i = 0; i < n; i++) {
                x[i] += length * direction[i];
                rest[i] -= length * product[i];
            }
            error = dot(rest, rest);
            for (int i = 0; i < n; i++) direction[i] = rest[i] + error / before * direction[i];
        }
        return x[n / 2];
    }

    static float clusters(int count, int rounds) {
        float[][] points = new float[count][8], centres = new float[10][];
        for (int i = 0; i < count * 8; i++) points[i / 8][i % 8] = (float) noise(i);
        for (int i = 0; i < centres.length; i++) centres[i] = points[i].clone();
        for (int round = 0; round < rounds; round++) {
            for (float[] point : points) {
                float[] nearest = null;
                float least = Float.MAX_VALUE;
                for (float[] centre : centres) {
                    float squared = 0;
                    for (int axis = 0; axis < point.length; axis++) {
                        float apart = point[axis] - centre[axis];
                        squared += apart * apart;
                    }
                    if (squared < least) {
                        least = squared;
                        nearest = centre;
                    }
                }
                for (int axis = 0; axis < point.length; axis++) nearest[axis] += (point[axis] - nearest[axis]) * 0.01f;
            }
        }
        return centres[0][0];
    }

    public static void main(String[] args) {
        double[] re = new double[4096], im = new double[re.length];
        for (int i = 0; i < re.length; i++) re[i] = noise(i);
        for (int round = 0; round < 48; round++) fourier(re, im);
        System.out.println("fourier " + Double.doubleToLongBits(re[1]));
        System.out.println("pivot " + (long) (1e6 * lastPivot(260)));
        System.out.println("heat " + (long) (1e6 * heat(100, 200)));
        System.out.println("gradients " + (long) (1e6 * conjugateGradients(5000, 200)));
        System.out.println("clusters " + (long) (1e6 * clusters(2000, 30)));
    }
}
