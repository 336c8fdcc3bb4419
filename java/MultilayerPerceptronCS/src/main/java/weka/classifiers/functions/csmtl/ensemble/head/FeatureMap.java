package weka.classifiers.functions.csmtl.ensemble.head;

import java.util.Arrays;
import java.util.Map;
import java.util.Optional;
import weka.classifiers.functions.csmtl.core.ModelNode;
import weka.classifiers.functions.csmtl.core.Parallel;
import weka.classifiers.functions.csmtl.ensemble.data.FeatureBlock;
import weka.classifiers.functions.csmtl.math.FloatVectors;

/** Features that all tasks share. Each task combines them with its own {@link LinearHead}. */
public interface FeatureMap {
  int BLOCK_ROWS = 256;

  int getWidth();

  /** Maps one array of {@code rows} values per input to one such array per feature. */
  double[][] transform(double[][] inputs, int rows);

  default double[][] transform(float[][] rows) {
    double[][] features = new double[getWidth()][rows.length];
    for (int start = 0; start < rows.length; start += BLOCK_ROWS) {
      Parallel.stopIfInterrupted();
      int count = Math.min(BLOCK_ROWS, rows.length - start);
      double[][] block =
          transform(FloatVectors.toColumns(Arrays.copyOfRange(rows, start, start + count)), count);
      for (int j = 0; j < block.length; j++) {
        System.arraycopy(block[j], 0, features[j], start, count);
      }
    }
    return features;
  }

  /** Returns each row's scores under its run's head, or 0 where that head is null. */
  default double[][] computeScores(FeatureBlock block, double[][][] heads, int scoreCount) {
    return block.applyHeads(transform(block.inputs(), block.size()), heads, scoreCount);
  }

  /** Returns the map with one more feature for each further input, if it has that form. */
  default Optional<FeatureMap> withInputCount(int inputCount) {
    return Optional.empty();
  }

  ModelNode toModelNode();

  Map<String, Object> export();
}
