package weka.classifiers.functions.csmtl.ensemble.data;

import java.util.Arrays;
import java.util.stream.IntStream;
import weka.classifiers.functions.csmtl.math.DoubleVectors;
import weka.classifiers.functions.csmtl.math.FloatVectors;

/**
 * Encoded rows to predict together, sorted into runs of one task each.
 *
 * @param inputs one array of the rows' values per input
 * @param tasks each run's task index
 * @param starts each run's first row, followed by the row count
 */
public record FeatureBlock(double[][] inputs, int[] tasks, int[] starts) {
  public int size() {
    return starts[tasks.length];
  }

  public IntStream getRows(int run) {
    return IntStream.range(starts[run], starts[run + 1]);
  }

  /** Returns each row's scores under its run's linear head, or 0 where that head is null. */
  public double[][] applyHeads(double[][] features, double[][][] heads, int scoreCount) {
    double[][] scores = new double[scoreCount][size()];
    for (int run = 0; run < heads.length; run++) {
      if (heads[run] != null) {
        // A head ignores the features that later tasks have added.
        int width = heads[run][0].length - 1;
        DoubleVectors.applyAffine(
            width == features.length ? features : Arrays.copyOf(features, width),
            heads[run],
            scores,
            starts[run],
            starts[run + 1]);
      }
    }
    return scores;
  }

  /** A block of one run, with at least one row. */
  public static FeatureBlock of(float[][] rows) {
    return new FeatureBlock(FloatVectors.toColumns(rows), new int[1], new int[] {0, rows.length});
  }
}
