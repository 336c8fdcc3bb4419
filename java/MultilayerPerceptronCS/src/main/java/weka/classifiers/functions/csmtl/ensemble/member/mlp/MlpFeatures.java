package weka.classifiers.functions.csmtl.ensemble.member.mlp;

import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import weka.classifiers.functions.csmtl.core.ModelNode;
import weka.classifiers.functions.csmtl.core.OrderedMap;
import weka.classifiers.functions.csmtl.ensemble.data.FeatureBlock;
import weka.classifiers.functions.csmtl.ensemble.head.FeatureMap;
import weka.classifiers.functions.csmtl.math.DoubleVectors;

/**
 * The last hidden layer of a multilayer perceptron.
 *
 * @param layers for each layer and unit, its weights followed by its bias
 */
public record MlpFeatures(double[][][] layers, Activation activation) implements FeatureMap {
  @Override
  public int getWidth() {
    return layers[layers.length - 1].length;
  }

  @Override
  public double[][] transform(double[][] inputs, int rows) {
    double[][] values = inputs;
    for (double[][] layer : layers) {
      values = DoubleVectors.applyAffine(values, layer, rows);
      for (double[] unit : values) {
        activation.apply(unit);
      }
    }
    return values;
  }

  /** A single linear layer is multiplied into the head, which avoids computing the features. */
  @Override
  public double[][] computeScores(FeatureBlock block, double[][][] heads, int scoreCount) {
    if (activation != Activation.LINEAR || layers.length > 1 || scoreCount >= getWidth()) {
      return FeatureMap.super.computeScores(block, heads, scoreCount);
    }
    double[][][] folded = new double[heads.length][][];
    Arrays.setAll(folded, run -> heads[run] == null ? null : foldHead(heads[run]));
    return block.applyHeads(block.inputs(), folded, scoreCount);
  }

  private double[][] foldHead(double[][] head) {
    double[][] folded = new double[head.length][layers[0][0].length];
    for (int k = 0; k < head.length; k++) {
      folded[k][folded[k].length - 1] = head[k][getWidth()];
      DoubleVectors.addCombination(layers[0], head[k], getWidth(), folded[k]);
    }
    return folded;
  }

  @Override
  public Map<String, Object> export() {
    return OrderedMap.of("kind", "network", "activation", activation.exportName, "layers", layers);
  }

  @Override
  public ModelNode toModelNode() {
    return new ModelNode("mlp", 1)
        .put("activation", activation.exportName)
        .put("layers", List.of(layers));
  }

  public static MlpFeatures read(ModelNode node, int inputCount) {
    node.requireType("mlp", 1);
    double[][][] layers = node.getList("layers", double[][].class).toArray(double[][][]::new);
    node.require(layers.length > 0, "layers");
    for (int layer = 0; layer < layers.length; layer++) {
      int width = layer == 0 ? inputCount : layers[layer - 1].length;
      node.require(layers[layer].length > 0 && layers[layer][0].length == width + 1, "layers");
    }
    String name = node.getString("activation");
    Optional<Activation> activation =
        Arrays.stream(Activation.values()).filter(a -> a.exportName.equals(name)).findAny();
    node.require(activation.isPresent(), "activation");
    return new MlpFeatures(layers, activation.get());
  }
}
