package weka.classifiers.functions.csmtl.ensemble.member.linear;

import java.util.Arrays;
import java.util.Map;
import java.util.Optional;
import weka.classifiers.functions.csmtl.core.ModelNode;
import weka.classifiers.functions.csmtl.core.OrderedMap;
import weka.classifiers.functions.csmtl.ensemble.head.FeatureMap;
import weka.classifiers.functions.csmtl.math.DoubleVectors;
import weka.classifiers.functions.csmtl.math.SpecialFunctions;

/**
 * The inputs and, if {@code quadratic}, the products xₐ x_b / 2 for b ≤ a.
 *
 * @param maxMagnitude the bound on each factor of a product, which limits the effect of an outlier
 */
record PolynomialFeatures(int inputCount, boolean quadratic, double maxMagnitude)
    implements FeatureMap {
  /** Gives the products a smaller prior variance than the inputs. */
  private static final double PRODUCT_SCALE = 0.5;

  @Override
  public int getWidth() {
    return inputCount + (quadratic ? inputCount * (inputCount + 1) / 2 : 0);
  }

  @Override
  public double[][] transform(double[][] x, int rows) {
    double[][] features = Arrays.copyOf(x, getWidth());
    double[][] clamped = new double[quadratic ? inputCount : 0][rows];
    int next = inputCount;
    for (int a = 0; a < clamped.length; a++) {
      for (int i = 0; i < rows; i++) {
        clamped[a][i] = SpecialFunctions.clamp(x[a][i], -maxMagnitude, maxMagnitude);
      }
      for (int b = 0; b <= a; b++) {
        double[] product = DoubleVectors.copyScaled(clamped[a], PRODUCT_SCALE);
        double[] other = clamped[b];
        for (int i = 0; i < rows; i++) {
          product[i] *= other[i];
        }
        features[next++] = product;
      }
    }
    return features;
  }

  @Override
  public Map<String, Object> export() {
    return quadratic
        ? OrderedMap.of("kind", "quadratic", "reach", maxMagnitude)
        : OrderedMap.of("kind", "linear");
  }

  @Override
  public Optional<FeatureMap> withInputCount(int count) {
    return quadratic
        ? Optional.empty()
        : Optional.of(new PolynomialFeatures(count, false, maxMagnitude));
  }

  @Override
  public ModelNode toModelNode() {
    return new ModelNode("polynomial", 1)
        .put("quadratic", quadratic)
        .put("max_magnitude", maxMagnitude);
  }

  static PolynomialFeatures read(ModelNode node, int inputCount) {
    node.requireType("polynomial", 1);
    return new PolynomialFeatures(
        inputCount, node.getBoolean("quadratic"), node.getDouble("max_magnitude"));
  }
}
