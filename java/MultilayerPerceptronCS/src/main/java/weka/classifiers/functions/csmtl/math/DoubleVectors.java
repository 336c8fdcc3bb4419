package weka.classifiers.functions.csmtl.math;

import java.util.Arrays;

/**
 * Vector and matrix loops in double precision. A block of rows is stored as one array per feature,
 * so that the loops run along the rows. Java 17 vectorizes only short, flat loops such as these.
 */
public final class DoubleVectors {
  private static final int CACHED_VALUES = 3000;

  private DoubleVectors() {}

  /** Adds the first {@code count} vectors, each times its factor, to {@code sum}. */
  public static void addCombination(double[][] vectors, double[] factors, int count, double[] sum) {
    addCombination(vectors, factors, 0, count, sum, 0, sum.length);
  }

  /** Adds vectors [first, last), each times its factor, to elements [from, to) of {@code sum}. */
  public static void addCombination(
      double[][] vectors, double[] factors, int first, int last, double[] sum, int from, int to) {
    int j = first;
    for (; j + 4 <= last; j += 4) {
      double[] a = vectors[j];
      double[] b = vectors[j + 1];
      double[] c = vectors[j + 2];
      double[] d = vectors[j + 3];
      double fa = factors[j];
      double fb = factors[j + 1];
      double fc = factors[j + 2];
      double fd = factors[j + 3];
      for (int i = from; i < to; i++) {
        sum[i] += fa * a[i] + fb * b[i] + (fc * c[i] + fd * d[i]);
      }
    }
    for (; j < last; j++) {
      addScaled(vectors[j], factors[j], sum, from, to);
    }
  }

  public static void addScaled(double[] vector, double factor, double[] sum) {
    addScaled(vector, factor, sum, 0, sum.length);
  }

  public static void addScaled(double[] vector, double factor, double[] sum, int from, int to) {
    for (int i = from; i < to; i++) {
      sum[i] += factor * vector[i];
    }
  }

  public static void scaleRange(double[] values, double factor, int from, int to) {
    for (int i = from; i < to; i++) {
      values[i] *= factor;
    }
  }

  /** Returns each unit's weighted sum of a block's inputs. A unit's last weight is its bias. */
  public static double[][] applyAffine(double[][] inputs, double[][] weights, int rows) {
    double[][] sums = new double[weights.length][rows];
    applyAffine(inputs, weights, sums, 0, rows);
    return sums;
  }

  /** Sets those sums for rows [from, to), in tiles that fit the L1 cache. */
  public static void applyAffine(
      double[][] inputs, double[][] weights, double[][] sums, int from, int to) {
    for (int unit = 0; unit < sums.length; unit++) {
      Arrays.fill(sums[unit], from, to, weights[unit][inputs.length]);
    }
    int tile = 4 * Math.max(1, CACHED_VALUES / 4 / (to - from + 1));
    for (int first = 0; first < inputs.length; first += tile) {
      int last = Math.min(inputs.length, first + tile);
      for (int unit = 0; unit < sums.length; unit++) {
        addCombination(inputs, weights[unit], first, last, sums[unit], from, to);
      }
    }
  }

  /** Sets {@code into[j]} to the dot product of {@code x} and each of the first vectors. */
  public static void computeDotProducts(double[][] vectors, int count, double[] x, double[] into) {
    int j = 0;
    // The JIT does not vectorize a reduction; four accumulators hide its latency.
    for (; j + 4 <= count; j += 4) {
      double[] a = vectors[j];
      double[] b = vectors[j + 1];
      double[] c = vectors[j + 2];
      double[] d = vectors[j + 3];
      double sa = 0;
      double sb = 0;
      double sc = 0;
      double sd = 0;
      for (int i = 0; i < x.length; i++) {
        sa += a[i] * x[i];
        sb += b[i] * x[i];
        sc += c[i] * x[i];
        sd += d[i] * x[i];
      }
      into[j] = sa;
      into[j + 1] = sb;
      into[j + 2] = sc;
      into[j + 3] = sd;
    }
    for (; j < count; j++) {
      into[j] = dot(vectors[j], x);
    }
  }

  public static double[] multiply(double[][] matrix, double[] x) {
    double[] product = new double[matrix.length];
    computeDotProducts(matrix, matrix.length, x, product);
    return product;
  }

  public static double dot(double[] a, double[] b) {
    double sum = 0;
    for (int i = 0; i < b.length; i++) {
      sum += a[i] * b[i];
    }
    return sum;
  }

  public static double sum(double[] values) {
    double sum = 0;
    for (double value : values) {
      sum += value;
    }
    return sum;
  }

  public static double[] copyScaled(double[] values, double factor) {
    double[] product = new double[values.length];
    addScaled(values, factor, product);
    return product;
  }

  public static double[] createFilled(int length, double value) {
    double[] values = new double[length];
    Arrays.fill(values, value);
    return values;
  }

  public static double[][] copyMatrix(double[][] matrix) {
    return Arrays.stream(matrix).map(double[]::clone).toArray(double[][]::new);
  }

  public static double dotUnrolled(double[] a, double[] b) {
    // Four independent accumulators hide the latency of the additions.
    double s0 = 0;
    double s1 = 0;
    double s2 = 0;
    double s3 = 0;
    int i = 0;
    for (; i + 3 < a.length; i += 4) {
      s0 += a[i] * b[i];
      s1 += a[i + 1] * b[i + 1];
      s2 += a[i + 2] * b[i + 2];
      s3 += a[i + 3] * b[i + 3];
    }
    for (; i < a.length; i++) {
      s0 += a[i] * b[i];
    }
    return s0 + s1 + (s2 + s3);
  }

  /** Adds {@code factors[i] * rows[i]} to {@code sum}, for every row. */
  public static void addRows(double[] sum, double[][] rows, double[] factors) {
    int i = 0;
    for (; i + 3 < rows.length; i += 4) {
      addFourRows(sum, rows, i, factors[i], factors[i + 1], factors[i + 2], factors[i + 3]);
    }
    for (; i < rows.length; i++) {
      addScaled(rows[i], factors[i], sum);
    }
  }

  public static void addFourRows(
      double[] sum, double[][] rows, int from, double f0, double f1, double f2, double f3) {
    double[] r0 = rows[from];
    double[] r1 = rows[from + 1];
    double[] r2 = rows[from + 2];
    double[] r3 = rows[from + 3];
    for (int j = 0; j < sum.length; j++) {
      sum[j] += f0 * r0[j] + f1 * r1[j] + f2 * r2[j] + f3 * r3[j];
    }
  }

  public static void addOuterProduct(
      double[] left, double[] right, double factor, double[][] matrix) {
    for (int j = 0; j < matrix.length; j++) {
      addScaled(right, factor * left[j], matrix[j]);
    }
  }
}
