package weka.classifiers.functions.csmtl.ensemble.member.forest;

import java.util.Map;
import java.util.stream.IntStream;
import weka.classifiers.functions.csmtl.core.ModelNode;
import weka.classifiers.functions.csmtl.core.OrderedMap;
import weka.classifiers.functions.csmtl.ensemble.member.TaskParameters;
import weka.classifiers.functions.csmtl.math.FloatVectors;

/**
 * Binary decision trees in flat arrays, in preorder.
 *
 * @param roots each tree's first node
 * @param inputs the input that each node tests, or -1 for a leaf
 * @param thresholds a value up to this goes to the next node
 * @param links the child for a greater value, or the index of a leaf's first value
 * @param values each leaf's predictions
 */
public record Forest(int[] roots, int[] inputs, float[] thresholds, int[] links, float[] values)
    implements TaskParameters {
  public static final Forest EMPTY =
      new Forest(new int[0], new int[0], new float[0], new int[0], new float[0]);

  /** Adds {@code weight} times the trees' mean prediction, for some rows of a block. */
  public void addPredictions(
      double[][] predictions, double[][] block, double weight, IntStream rowIndices) {
    int[] rows = rowIndices.toArray();
    double treeWeight = weight / roots.length;
    int[] nodes = new int[predictions[0].length];
    int[] activeRows = new int[rows.length];
    for (int root : roots) {
      for (int row : rows) {
        nodes[row] = root;
      }
      System.arraycopy(rows, 0, activeRows, 0, rows.length);
      for (int count = inputs[root] < 0 ? 0 : rows.length; count > 0; ) {
        count = descend(block, nodes, activeRows, count);
      }
      for (int k = 0; k < predictions.length; k++) {
        double[] sums = predictions[k];
        for (int row : rows) {
          sums[row] += treeWeight * values[links[nodes[row]] + k];
        }
      }
    }
  }

  /**
   * Moves the active rows down one level, and returns how many remain active. It is branch-free,
   * since half of the branches would be mispredicted.
   */
  private int descend(double[][] block, int[] nodes, int[] activeRows, int count) {
    int activeCount = 0;
    for (int m = 0; m < count; m++) {
      int row = activeRows[m];
      int node = nodes[row];
      int greater = FloatVectors.exceeds((float) block[inputs[node]][row], thresholds[node]);
      node += 1 + (-greater & links[node] - node - 1);
      nodes[row] = node;
      activeRows[activeCount] = row;
      activeCount += 1 + (inputs[node] >> 31);
    }
    return activeCount;
  }

  public int findLeaf(int root, float[] row) {
    int node = root;
    while (inputs[node] >= 0) {
      node = row[inputs[node]] <= thresholds[node] ? node + 1 : links[node];
    }
    return links[node];
  }

  @Override
  public Map<String, Object> export() {
    return OrderedMap.of(
        "roots", roots,
        "inputs", inputs,
        "thresholds", FloatVectors.toDoubles(thresholds),
        "links", links,
        "values", FloatVectors.toDoubles(values));
  }

  @Override
  public ModelNode toModelNode() {
    return new ModelNode("forest", 1)
        .put("roots", roots)
        .put("inputs", inputs)
        .put("thresholds", thresholds)
        .put("links", links)
        .put("values", values);
  }

  public static Forest read(ModelNode node, int inputCount, int scoreCount) {
    node.requireType("forest", 1);
    int[] inputs = node.get("inputs", int[].class);
    int[] links = node.getInts("links", inputs.length);
    float[] thresholds = node.get("thresholds", float[].class);
    float[] values = node.get("values", float[].class);
    boolean valid = thresholds.length == inputs.length;
    for (int i = 0; i < inputs.length; i++) {
      // Children follow their parent, so every path ends.
      valid &=
          inputs[i] < 0
              ? links[i] >= 0 && links[i] <= values.length - scoreCount
              : inputs[i] < inputCount && links[i] > i && links[i] < inputs.length;
    }
    node.require(valid, "links");
    return new Forest(node.getIndices("roots", inputs.length), inputs, thresholds, links, values);
  }
}
