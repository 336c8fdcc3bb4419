package weka.classifiers.functions.csmtl.perceptron;

import java.util.Arrays;
import java.util.Random;
import java.util.stream.IntStream;
import weka.classifiers.functions.csmtl.math.SigmoidTable;
import weka.classifiers.functions.csmtl.math.SpecialFunctions;

/** Fully connected sigmoid layers, whose last is linear for a numeric target. */
record SigmoidNetwork(DenseLayer[] layers, boolean linearOutput) {
  /** A network of zeros; {@code sizes} runs from the inputs to the outputs. */
  static SigmoidNetwork createZero(int[] sizes, boolean linearOutput) {
    DenseLayer[] layers = new DenseLayer[sizes.length - 1];
    Arrays.setAll(layers, i -> DenseLayer.createZero(sizes[i], sizes[i + 1]));
    return new SigmoidNetwork(layers, linearOutput);
  }

  /** Draws the weights in the order that WEKA's perceptron does, so that a seed means the same. */
  static SigmoidNetwork createRandom(int[] sizes, boolean linearOutput, Random random) {
    SigmoidNetwork network = createZero(sizes, linearOutput);
    DenseLayer[] layers = network.layers;
    int last = layers.length - 1;
    Arrays.setAll(layers[last].bias(), unit -> drawWeight(random));
    for (int i = 0; i < last; i++) {
      for (int unit = 0; unit < sizes[i + 1]; unit++) {
        layers[i].bias()[unit] = drawWeight(random);
        for (int input = 0; i > 0 && input < sizes[i]; input++) {
          layers[i].setWeight(input, unit, drawWeight(random));
        }
      }
    }
    drawWeightsByInput(layers[0], random);
    if (last > 0) {
      drawWeightsByInput(layers[last], random);
    }
    return network;
  }

  private static void drawWeightsByInput(DenseLayer layer, Random random) {
    for (int input = 0; input < layer.getInputCount(); input++) {
      for (int unit = 0; unit < layer.getUnitCount(); unit++) {
        layer.setWeight(input, unit, drawWeight(random));
      }
    }
  }

  private static double drawWeight(Random random) {
    return random.nextDouble() * 0.1 - 0.05;
  }

  int[] getLayerSizes() {
    IntStream units = Arrays.stream(layers).mapToInt(DenseLayer::getUnitCount);
    return IntStream.concat(IntStream.of(layers[0].getInputCount()), units).toArray();
  }

  SigmoidNetwork copy() {
    SigmoidNetwork copy = createZero(getLayerSizes(), linearOutput);
    copyTo(copy);
    return copy;
  }

  void copyTo(SigmoidNetwork other) {
    for (int i = 0; i < layers.length; i++) {
      layers[i].copyTo(other.layers[i]);
    }
  }

  /** Allocates one value per unit, layer by layer. */
  double[][] allocateActivations() {
    double[][] values = new double[layers.length][];
    for (int i = 0; i < values.length; i++) {
      values[i] = new double[layers[i].getUnitCount()];
    }
    return values;
  }

  /** Fills {@code values} with the activations, and returns those of the outputs. */
  double[] forward(double[] inputs, double[][] values) {
    layers[0].computeSums(inputs, values[0]);
    return forwardFromSums(values);
  }

  /** As {@link #forward}, where {@code values[0]} already holds the first layer's sums. */
  double[] forwardFromSums(double[][] values) {
    int last = layers.length - 1;
    for (int i = 0; i < last; i++) {
      applySigmoid(values[i]);
      layers[i + 1].computeSums(values[i], values[i + 1]);
    }
    if (!linearOutput) {
      applySigmoid(values[last]);
    }
    return values[last];
  }

  /** As {@link #forward} for many examples: {@code values[0]} has each input of them all. */
  double[][] forwardBlock(double[][][] values) {
    for (int i = 0; i < layers.length; i++) {
      layers[i].sumBlock(values[i], values[i + 1]);
      for (double[] unit : values[i + 1]) {
        applyActivation(i, unit);
      }
    }
    return values[layers.length];
  }

  /** Equals {@link #forwardBlock} to the bit, with less overhead for a single example. */
  double[] forwardOne(double[] inputs) {
    double[] values = inputs;
    for (int i = 0; i < layers.length; i++) {
      double[] sums = new double[layers[i].getUnitCount()];
      layers[i].sumAsInBlock(values, sums);
      applyActivation(i, sums);
      values = sums;
    }
    return values;
  }

  private void applyActivation(int layer, double[] sums) {
    if (layer + 1 < layers.length) {
      SpecialFunctions.applySigmoid(sums);
    } else if (!linearOutput) {
      // Tiny outputs are divided by their sum, so they need the exact function.
      applySigmoid(sums);
    }
  }

  private static void applySigmoid(double[] sums) {
    for (int unit = 0; unit < sums.length; unit++) {
      sums[unit] = SigmoidTable.evaluate(sums[unit]);
    }
  }
}
