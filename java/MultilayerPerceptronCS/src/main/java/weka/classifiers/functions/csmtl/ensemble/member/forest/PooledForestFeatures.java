package weka.classifiers.functions.csmtl.ensemble.member.forest;

import java.util.Arrays;
import java.util.Map;
import java.util.stream.IntStream;
import weka.classifiers.functions.csmtl.core.Likelihood;
import weka.classifiers.functions.csmtl.core.ModelNode;
import weka.classifiers.functions.csmtl.core.OrderedMap;
import weka.classifiers.functions.csmtl.ensemble.data.FeatureBlock;
import weka.classifiers.functions.csmtl.ensemble.head.FeatureMap;
import weka.classifiers.functions.csmtl.math.SpecialFunctions;

/**
 * The predictions of one forest on all tasks' rows, as features: numbers, or each class's log odds.
 */
record PooledForestFeatures(Forest forest, Likelihood likelihood) implements FeatureMap {
  /** Keeps the log odds finite. */
  private static final double PROBABILITY_FLOOR = 0.02;

  @Override
  public int getWidth() {
    return likelihood.getScoreCount();
  }

  @Override
  public double[][] transform(double[][] inputs, int rows) {
    double[][] predictions = new double[getWidth()][rows];
    forest.addPredictions(predictions, inputs, 1, IntStream.range(0, rows));
    return toFeatures(predictions);
  }

  /** Skips the runs that have no head. */
  @Override
  public double[][] computeScores(FeatureBlock block, double[][][] heads, int scoreCount) {
    double[][] predictions = new double[getWidth()][block.size()];
    IntStream runs = IntStream.range(0, heads.length).filter(run -> heads[run] != null);
    forest.addPredictions(predictions, block.inputs(), 1, runs.flatMap(block::getRows));
    return block.applyHeads(toFeatures(predictions), heads, scoreCount);
  }

  double[][] toFeatures(double[][] predictions) {
    for (int k = 0; !likelihood.isNumeric() && k < predictions.length; k++) {
      double[] p = predictions[k];
      Arrays.setAll(
          p,
          i -> SpecialFunctions.log((p[i] + PROBABILITY_FLOOR) / (1 - p[i] + PROBABILITY_FLOOR)));
    }
    return predictions;
  }

  @Override
  public Map<String, Object> export() {
    return OrderedMap.of("kind", "forest", "forest", forest.export());
  }

  @Override
  public ModelNode toModelNode() {
    return forest.toModelNode();
  }
}
