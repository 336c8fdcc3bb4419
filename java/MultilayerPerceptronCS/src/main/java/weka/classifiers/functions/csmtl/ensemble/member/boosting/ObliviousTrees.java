package weka.classifiers.functions.csmtl.ensemble.member.boosting;

import java.util.Arrays;
import java.util.List;
import java.util.Map;
import weka.classifiers.functions.csmtl.core.ModelNode;
import weka.classifiers.functions.csmtl.core.OrderedMap;
import weka.classifiers.functions.csmtl.ensemble.head.FeatureMap;
import weka.classifiers.functions.csmtl.math.DoubleVectors;
import weka.classifiers.functions.csmtl.math.FloatVectors;

/**
 * A sum of oblivious decision trees (Kohavi, 1994), in which each level has one test. Bit l of a
 * leaf's index is 1 if the input of level l exceeds its threshold.
 *
 * @param inputs each tree's input at each level
 * @param values for each tree, leaf and score, the leaf's value
 * @param baseScores the constant that is added to each score
 */
record ObliviousTrees(
    int depth, int[] inputs, float[] thresholds, float[] values, double[] baseScores)
    implements FeatureMap {
  /** Returns the mean of several sums of trees that have one depth. */
  static ObliviousTrees average(List<ObliviousTrees> parts) {
    ObliviousTrees first = parts.get(0);
    int[] inputs = parts.stream().flatMapToInt(part -> Arrays.stream(part.inputs)).toArray();
    float[] thresholds = new float[inputs.length];
    float[] values = new float[parts.stream().mapToInt(part -> part.values.length).sum()];
    double[] baseScores = new double[first.getWidth()];
    int testCount = 0;
    int valueCount = 0;
    for (ObliviousTrees part : parts) {
      System.arraycopy(part.thresholds, 0, thresholds, testCount, part.thresholds.length);
      testCount += part.thresholds.length;
      for (float value : part.values) {
        values[valueCount++] = value / parts.size();
      }
      DoubleVectors.addScaled(part.baseScores, 1.0 / parts.size(), baseScores);
    }
    return new ObliviousTrees(first.depth, inputs, thresholds, values, baseScores);
  }

  int getTreeCount() {
    return inputs.length / depth;
  }

  @Override
  public int getWidth() {
    return baseScores.length;
  }

  @Override
  public double[][] transform(double[][] block, int rows) {
    double[][] scores = new double[getWidth()][];
    Arrays.setAll(scores, k -> DoubleVectors.createFilled(rows, baseScores[k]));
    // Integer keys let the JIT vectorize the comparisons.
    int[][] keys = new int[block.length][];
    int[] leaves = new int[rows];
    for (int tree = 0; tree < getTreeCount(); tree++) {
      Arrays.fill(leaves, 0);
      for (int level = depth - 1; level >= 0; level--) {
        int input = inputs[tree * depth + level];
        if (keys[input] == null) {
          keys[input] = toKeys(block[input], rows);
        }
        descend(keys[input], toKey(thresholds[tree * depth + level]), leaves);
      }
      for (int k = 0; k < scores.length; k++) {
        double[] sums = scores[k];
        int offset = (tree << depth) * scores.length + k;
        for (int i = 0; i < rows; i++) {
          sums[i] += values[offset + leaves[i] * scores.length];
        }
      }
    }
    return scores;
  }

  /** Appends the bit threshold < key, without a branch or an overflow (Hacker's Delight, 2-12). */
  private static void descend(int[] keys, int threshold, int[] leaves) {
    for (int i = 0; i < leaves.length; i++) {
      int difference = threshold - keys[i];
      leaves[i] =
          leaves[i] << 1 | (difference ^ (threshold ^ keys[i]) & (difference ^ threshold)) >>> 31;
    }
  }

  private static int[] toKeys(double[] column, int rows) {
    int[] keys = new int[rows];
    for (int i = 0; i < rows; i++) {
      keys[i] = toKey((float) column[i]);
    }
    return keys;
  }

  private static int toKey(float value) {
    return FloatVectors.toSortKey(Float.floatToRawIntBits(value + 0f));
  }

  @Override
  public ModelNode toModelNode() {
    return new ModelNode("oblivious_trees", 1)
        .put("depth", depth)
        .put("inputs", inputs)
        .put("thresholds", thresholds)
        .put("values", values)
        .put("base_scores", baseScores);
  }

  static ObliviousTrees read(ModelNode node, int inputCount, int scoreCount) {
    node.requireType("oblivious_trees", 1);
    int depth = node.getInt("depth");
    int[] inputs = node.getIndices("inputs", inputCount);
    float[] thresholds = node.get("thresholds", float[].class);
    float[] values = node.get("values", float[].class);
    node.require(depth > 0 && depth <= 16 && thresholds.length == inputs.length, "depth");
    node.require(values.length == ((long) inputs.length / depth << depth) * scoreCount, "values");
    return new ObliviousTrees(
        depth, inputs, thresholds, values, node.getDoubles("base_scores", scoreCount));
  }

  @Override
  public Map<String, Object> export() {
    return OrderedMap.of(
        "kind",
        "oblivious_trees",
        "depth",
        depth,
        "inputs",
        inputs,
        "thresholds",
        FloatVectors.toDoubles(thresholds),
        "values",
        FloatVectors.toDoubles(values),
        "base",
        baseScores);
  }
}
