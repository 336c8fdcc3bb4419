package weka.classifiers.functions.csmtl.math;

import java.util.Arrays;

/**
 * Vector and matrix loops in single precision, which doubles the throughput and suffices for
 * stochastic gradients, trees and kernels.
 */
public final class FloatVectors {
  private static final int CACHED_VALUES = 6000;

  /** Keeps probabilities, and the gradients made from them, out of the slow subnormal range. */
  private static final float MAX_EXPONENT = 20;

  private FloatVectors() {}

  /** Adds {@code factors[k][j] * vectors[j][i]} to {@code sums[k][i]}, for ranges of j and i. */
  public static void addCombinations(
      float[][] vectors, int first, int last, float[][] factors, float[][] sums, int from, int to) {
    int tile = 3 * Math.max(1, CACHED_VALUES / 3 / (to - from + 1));
    for (int start = first; start < last; start += tile) {
      int end = Math.min(last, start + tile);
      for (int k = 0; k < sums.length; k += 2) {
        int j = start;
        for (; k + 1 < sums.length && j + 3 <= end; j += 3) {
          addThreeToTwo(vectors, j, factors[k], factors[k + 1], sums[k], sums[k + 1], from, to);
        }
        for (int one = k; j < end && one < Math.min(k + 2, sums.length); one++) {
          addRemainder(vectors, j, end, factors[one], sums[one], from, to);
        }
      }
    }
  }

  private static void addThreeToTwo(
      float[][] vectors, int j, float[] f, float[] g, float[] s, float[] t, int from, int to) {
    float[] a = vectors[j];
    float[] b = vectors[j + 1];
    float[] c = vectors[j + 2];
    float fa = f[j];
    float fb = f[j + 1];
    float fc = f[j + 2];
    float ga = g[j];
    float gb = g[j + 1];
    float gc = g[j + 2];
    for (int i = from; i < to; i++) {
      float x = a[i];
      float y = b[i];
      float z = c[i];
      s[i] = s[i] + fa * x + fb * y + fc * z;
      t[i] = t[i] + ga * x + gb * y + gc * z;
    }
  }

  private static void addRemainder(
      float[][] vectors, int first, int last, float[] factors, float[] sum, int from, int to) {
    int j = first;
    for (; j + 3 <= last; j += 3) {
      float[] a = vectors[j];
      float[] b = vectors[j + 1];
      float[] c = vectors[j + 2];
      float fa = factors[j];
      float fb = factors[j + 1];
      float fc = factors[j + 2];
      for (int i = from; i < to; i++) {
        sum[i] += fa * a[i] + fb * b[i] + fc * c[i];
      }
    }
    for (; j < last; j++) {
      addScaled(vectors[j], factors[j], sum, from, to);
    }
  }

  public static void addScaled(float[] vector, float factor, float[] sum, int from, int to) {
    for (int i = from; i < to; i++) {
      sum[i] += factor * vector[i];
    }
  }

  /** Sets a range of each unit's sums. A unit's last weight is its bias. */
  public static void applyAffine(
      float[][] inputs, float[][] weights, float[][] sums, int from, int to) {
    for (int unit = 0; unit < sums.length; unit++) {
      Arrays.fill(sums[unit], from, to, weights[unit][inputs.length]);
    }
    addCombinations(inputs, 0, inputs.length, weights, sums, from, to);
  }

  /** Copies the first {@code count} columns of one matrix to the rows of another. */
  public static void transpose(float[][] from, int count, float[][] into) {
    int i = 0;
    for (; i + 4 <= from.length; i += 4) {
      float[] a = from[i];
      float[] b = from[i + 1];
      float[] c = from[i + 2];
      float[] d = from[i + 3];
      for (int j = 0; j < count; j++) {
        float[] row = into[j];
        row[i] = a[j];
        row[i + 1] = b[j];
        row[i + 2] = c[j];
        row[i + 3] = d[j];
      }
    }
    for (; i < from.length; i++) {
      for (int j = 0; j < count; j++) {
        into[j][i] = from[i][j];
      }
    }
  }

  /** 1 if the value is greater than the threshold and otherwise 0, found without a branch. */
  public static int exceeds(float value, float threshold) {
    // Adding zero turns -0.0 into 0.0.
    return Float.floatToRawIntBits(threshold + 0f - value) >>> 31;
  }

  /** Maps a float's bits to an int with the same ordering. The mapping is its own inverse. */
  public static int toSortKey(int bits) {
    return bits ^ bits >> 31 & Integer.MAX_VALUE;
  }

  public static void multiply(float[] values, float[] factors) {
    for (int i = 0; i < values.length; i++) {
      values[i] *= factors[i];
    }
  }

  public static void applySigmoid(float[] values) {
    exp(values, -1);
    for (int i = 0; i < values.length; i++) {
      values[i] = 1 / (1 + values[i]);
    }
  }

  /** Applies the softmax to each column, in place. */
  public static void applySoftmax(float[][] scores) {
    float[] maximum = scores[0].clone();
    for (float[] score : scores) {
      for (int i = 0; i < maximum.length; i++) {
        maximum[i] = Math.max(maximum[i], score[i]);
      }
    }
    float[] scale = new float[maximum.length];
    for (float[] score : scores) {
      addScaled(maximum, -1, score, 0, maximum.length);
      exp(score, 1);
      addScaled(score, 1, scale, 0, maximum.length);
    }
    for (int i = 0; i < scale.length; i++) {
      scale[i] = 1 / scale[i];
    }
    for (float[] score : scores) {
      multiply(score, scale);
    }
  }

  /** Replaces each value x with about exp(factor * x). */
  private static void exp(float[] values, float factor) {
    for (int i = 0; i < values.length; i++) {
      values[i] = Math.max(-MAX_EXPONENT, Math.min(MAX_EXPONENT, factor * values[i])) / 32;
    }
    for (int i = 0; i < values.length; i++) {
      float x = values[i];
      values[i] = 1 + x * (1 + x * (0.5f + x * (1 / 6f + x * (1 / 24f))));
    }
    for (int i = 0; i < values.length; i++) {
      float second = values[i] * values[i];
      float fourth = second * second;
      float eighth = fourth * fourth;
      float sixteenth = eighth * eighth;
      values[i] = sixteenth * sixteenth;
    }
  }

  public static double[][] toDoubles(float[][] matrix) {
    return Arrays.stream(matrix).map(FloatVectors::toDoubles).toArray(double[][]::new);
  }

  public static double[] toDoubles(float[] values) {
    double[] result = new double[values.length];
    for (int i = 0; i < result.length; i++) {
      result[i] = values[i];
    }
    return result;
  }

  public static void clear(float[][] matrix) {
    for (float[] row : matrix) {
      Arrays.fill(row, 0);
    }
  }

  /** Transposes at least one row into double-precision columns. */
  public static double[][] toColumns(float[][] rows) {
    double[][] block = new double[rows[0].length][rows.length];
    // Eight rows at a time fill a cache line of each input.
    for (int start = 0; start < rows.length; start += 8) {
      int end = Math.min(rows.length, start + 8);
      for (int j = 0; j < block.length; j++) {
        double[] input = block[j];
        for (int i = start; i < end; i++) {
          input[i] = rows[i][j];
        }
      }
    }
    return block;
  }
}
