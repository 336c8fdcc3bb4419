package weka.classifiers.functions.csmtl.ensemble.member.gp;

import java.util.Arrays;
import java.util.HashSet;
import java.util.Set;
import weka.classifiers.functions.csmtl.core.Limits;
import weka.classifiers.functions.csmtl.core.Parallel;
import weka.classifiers.functions.csmtl.math.FloatVectors;
import weka.classifiers.functions.csmtl.math.IntArrays;

/** Lloyd's algorithm, with no cluster of fewer than {@link Limits#MIN_AVERAGED_ROWS} rows. */
final class KMeans {
  private static final int ITERATIONS = 3;
  private static final int BLOCK_ROWS = 64;

  private KMeans() {}

  /** Starts from the first distinct rows, and returns at most {@code count} centres. */
  static float[][] findCentres(float[][] rows, int count) {
    Set<Integer> hashes = new HashSet<>();
    float[][] centres =
        Arrays.stream(rows)
            .filter(row -> hashes.add(Arrays.hashCode(row)))
            .limit(count)
            .toArray(float[][]::new);
    for (int iteration = 1; iteration <= ITERATIONS && centres.length > 0; iteration++) {
      int minRows = iteration == ITERATIONS ? Limits.MIN_AVERAGED_ROWS : iteration;
      centres =
          Arrays.stream(IntArrays.groupIndices(assignRows(rows, centres), centres.length))
              .filter(cluster -> cluster.length >= minRows)
              .map(cluster -> computeMean(rows, cluster))
              .toArray(float[][]::new);
    }
    return centres;
  }

  private static float[] computeMean(float[][] rows, int[] cluster) {
    float[] mean = new float[rows[0].length];
    for (int row : cluster) {
      FloatVectors.addScaled(rows[row], 1f / cluster.length, mean, 0, mean.length);
    }
    return mean;
  }

  private static int[] assignRows(float[][] rows, float[][] centres) {
    int width = rows[0].length;
    float[][] columns = new float[width][centres.length];
    FloatVectors.transpose(centres, width, columns);
    float[] offsets = new float[centres.length];
    for (float[] column : columns) {
      for (int c = 0; c < offsets.length; c++) {
        offsets[c] -= column[c] * column[c] / 2;
      }
    }
    int[] nearest = new int[rows.length];
    for (int start = 0; start < rows.length; start += BLOCK_ROWS) {
      Parallel.stopIfInterrupted();
      float[][] block = Arrays.copyOfRange(rows, start, Math.min(rows.length, start + BLOCK_ROWS));
      float[][] similarities = new float[block.length][];
      Arrays.setAll(similarities, i -> offsets.clone());
      FloatVectors.addCombinations(columns, 0, width, block, similarities, 0, centres.length);
      for (int i = 0; i < block.length; i++) {
        int best = 0;
        for (int c = 1; c < centres.length; c++) {
          best = similarities[i][c] > similarities[i][best] ? c : best;
        }
        nearest[start + i] = best;
      }
    }
    return nearest;
  }
}
