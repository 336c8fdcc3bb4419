package weka.classifiers.functions.csmtl.ensemble.member.mlp;

import java.util.Arrays;
import java.util.Map;
import weka.classifiers.functions.csmtl.core.ModelNode;
import weka.classifiers.functions.csmtl.ensemble.head.FeatureMap;

/** A multilayer perceptron on a subset of the inputs. */
record ScreenedMlpFeatures(int[] inputIndices, int inputCount, MlpFeatures network)
    implements FeatureMap {
  @Override
  public int getWidth() {
    return network.getWidth();
  }

  @Override
  public double[][] transform(double[][] inputs, int rows) {
    return network.transform(
        Arrays.stream(inputIndices).mapToObj(j -> inputs[j]).toArray(double[][]::new), rows);
  }

  /** Exports the equivalent network on all inputs. */
  @Override
  public Map<String, Object> export() {
    double[][][] layers = network.layers().clone();
    layers[0] = Arrays.stream(layers[0]).map(this::scatterWeights).toArray(double[][]::new);
    return new MlpFeatures(layers, network.activation()).export();
  }

  private double[] scatterWeights(double[] unit) {
    double[] weights = new double[inputCount + 1];
    for (int j = 0; j < inputIndices.length; j++) {
      weights[inputIndices[j]] = unit[j];
    }
    weights[inputCount] = unit[inputIndices.length];
    return weights;
  }

  @Override
  public ModelNode toModelNode() {
    return new ModelNode("screened_mlp", 1)
        .put("inputs", inputIndices)
        .put("mlp", network.toModelNode());
  }

  static ScreenedMlpFeatures read(ModelNode node, int inputCount) {
    node.requireType("screened_mlp", 1);
    int[] indices = node.getIndices("inputs", inputCount);
    return new ScreenedMlpFeatures(
        indices, inputCount, MlpFeatures.read(node.getNode("mlp"), indices.length));
  }
}
