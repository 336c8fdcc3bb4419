package weka.classifiers.functions.csmtl.ensemble.member.gp;

import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/**
 * Rows of one task in the terms of the Gaussian process.
 *
 * @param features for each whitened feature, the last of which is constant, the rows' values
 * @param offsets for each score, the mean function's values
 * @param residuals for each score, the targets less the mean function's predictions, rescaled
 * @param noise each row's noise variance, which includes what the Nyström features omit
 */
record ProcessRows(double[][] features, double[][] offsets, double[][] residuals, double[] noise) {
  int size() {
    return noise.length;
  }

  ProcessRows slice(int from, int to) {
    return to - from == size()
        ? this
        : new ProcessRows(
            slice(features, from, to),
            slice(offsets, from, to),
            slice(residuals, from, to),
            Arrays.copyOfRange(noise, from, to));
  }

  private static double[][] slice(double[][] columns, int from, int to) {
    return Arrays.stream(columns)
        .map(column -> Arrays.copyOfRange(column, from, to))
        .toArray(double[][]::new);
  }

  /** Splits the rows into the fewest equal blocks of at most {@code maxRows}. */
  List<ProcessRows> split(int maxRows) {
    int count = Math.max(1, (size() + maxRows - 1) / maxRows);
    return IntStream.range(0, count)
        .mapToObj(b -> slice(b * size() / count, (b + 1) * size() / count))
        .toList();
  }
}
