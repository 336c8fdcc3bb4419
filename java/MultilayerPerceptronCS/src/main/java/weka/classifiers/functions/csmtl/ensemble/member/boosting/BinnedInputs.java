package weka.classifiers.functions.csmtl.ensemble.member.boosting;

import java.util.Arrays;
import java.util.stream.IntStream;
import weka.classifiers.functions.csmtl.core.Limits;
import weka.classifiers.functions.csmtl.core.Parallel;

/**
 * Inputs quantized for histogram-based split search.
 *
 * @param bins for each input, each row's bin: the number of thresholds that its value exceeds
 * @param thresholds for each input, ascending midpoints between values, at about equal quantiles
 * @param nonzeroRows for each input, the rows above bin 0
 */
record BinnedInputs(byte[][] bins, float[][] thresholds, int[][] nonzeroRows) {
  static BinnedInputs fit(float[][] rows, int maxBins) {
    int width = rows[0].length;
    byte[][] bins = new byte[width][rows.length];
    float[][] thresholds = new float[width][];
    float[] sorted = new float[rows.length];
    for (int j = 0; j < width; j++) {
      Parallel.stopIfInterrupted();
      for (int i = 0; i < rows.length; i++) {
        sorted[i] = rows[i][j] + 0f;
      }
      Arrays.sort(sorted);
      thresholds[j] = chooseThresholds(sorted, maxBins);
      for (int i = 0; i < rows.length; i++) {
        int index = Arrays.binarySearch(thresholds[j], rows[i][j] + 0f);
        bins[j][i] = (byte) (index < 0 ? -index - 1 : index);
      }
    }
    return new BinnedInputs(
        bins,
        thresholds,
        Arrays.stream(bins)
            .map(input -> IntStream.range(0, input.length).filter(i -> input[i] > 0).toArray())
            .toArray(int[][]::new));
  }

  private static float[] chooseThresholds(float[] sorted, int maxBins) {
    float[] thresholds = new float[maxBins - 1];
    int count = 0;
    int minRows = Math.max(Limits.MIN_AVERAGED_ROWS, (sorted.length + maxBins - 1) / maxBins);
    for (int i = Limits.MIN_AVERAGED_ROWS, start = -minRows;
        i <= sorted.length - Limits.MIN_AVERAGED_ROWS && count < thresholds.length;
        i++) {
      if (sorted[i] > sorted[i - 1] && i - start >= minRows) {
        thresholds[count++] = (sorted[i - 1] + sorted[i]) / 2 + 0f;
        start = i;
      }
    }
    return Arrays.copyOf(thresholds, count);
  }
}
