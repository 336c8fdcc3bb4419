package weka.classifiers.functions.csmtl.model;

import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.StringJoiner;
import java.util.function.DoubleFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import weka.classifiers.functions.csmtl.data.ModelSchema;
import weka.classifiers.functions.csmtl.perceptron.Perceptron;
import weka.classifiers.functions.csmtl.perceptron.TrainingHistory;
import weka.classifiers.functions.csmtl.perceptron.TrainingProgress;

/** Formats a perceptron's training history and weights. */
final class PerceptronText {
  private static final int MAX_PRINTED_WEIGHTS = 2000;

  private PerceptronText() {}

  static String format(ModelSchema schema, Perceptron network, int decimals) {
    String history = formatHistory(network);
    int[] sizes = network.getLayerSizes();
    long weightCount =
        IntStream.range(1, sizes.length).mapToLong(i -> (long) sizes[i - 1] * sizes[i]).sum();
    if (weightCount > MAX_PRINTED_WEIGHTS) {
      return history + "\nIts " + weightCount + " weights are too many to print.\n";
    }
    int precision = Math.max(0, decimals);
    String coefficients = sizes.length == 2 ? formatCoefficients(schema, network, precision) : "";
    return history + formatLayers(schema, network, precision) + coefficients;
  }

  private static String formatHistory(Perceptron network) {
    TrainingHistory history = network.getHistory();
    TrainingProgress progress = history.progress();
    String sizes =
        Arrays.stream(network.getLayerSizes())
            .mapToObj(String::valueOf)
            .collect(Collectors.joining("-"));
    StringJoiner lines = new StringJoiner("\n", "\n", "\n");
    lines.add("Network: " + sizes);
    lines.add(
        "Primary training rows: "
            + history.primaryRows()
            + (history.duplicatedRows() > history.primaryRows()
                ? ", duplicated to " + history.duplicatedRows()
                : ", not duplicated"));
    lines.add("Epochs run: " + progress.epoch());
    if (progress.bestEpoch() > 0) {
      double error = progress.lowestValidationError();
      lines.add("Validation rows: " + history.validationRows());
      lines.add(
          (network.shape().isNumeric()
                  ? "Lowest validation RMSE: "
                      + TextTable.formatNumber(Math.sqrt(error) * network.getTargetScale(), 6)
                  : "Lowest validation error: " + TextTable.formatNumber(error, 6))
              + ", at epoch "
              + progress.bestEpoch());
    }
    return lines.toString();
  }

  private static String formatLayers(ModelSchema schema, Perceptron network, int precision) {
    int[] sizes = network.getLayerSizes();
    StringBuilder text = new StringBuilder();
    List<String> sources = ModelText.getInputNames(schema, network);
    for (int layer = 0; layer + 1 < sizes.length; layer++) {
      boolean output = layer + 2 == sizes.length;
      String prefix = "h" + (layer + 1) + ".";
      List<String> units =
          output
              ? ModelText.getOutputNames(schema)
              : IntStream.rangeClosed(1, sizes[layer + 1]).mapToObj(i -> prefix + i).toList();
      text.append("\nWeights into ")
          .append(output ? "the outputs" : "hidden layer " + (layer + 1))
          .append(":\n")
          .append(
              formatMatrix(
                  sources,
                  units,
                  getWeights(network, layer),
                  weight -> String.format(Locale.ROOT, "%." + precision + "f", weight)));
      sources = units;
    }
    return text.toString();
  }

  /** Returns a layer's biases in row 0, and the weights of input i in row i + 1. */
  private static double[][] getWeights(Perceptron network, int layer) {
    double[][] weights =
        new double[network.getLayerSizes()[layer] + 1][network.getLayerSizes()[layer + 1]];
    Arrays.setAll(weights[0], unit -> network.getBias(layer, unit));
    for (int row = 1; row < weights.length; row++) {
      int input = row - 1;
      Arrays.setAll(weights[row], unit -> network.getWeight(layer, input, unit));
    }
    return weights;
  }

  /** A network without a hidden layer is linear, so the scaling folds into its weights. */
  private static String formatCoefficients(ModelSchema schema, Perceptron network, int precision) {
    Map<String, Object> scaling = network.export();
    double[] centres = (double[]) scaling.get("input_centres");
    double[] factors = (double[]) scaling.get("input_factors");
    double[][] weights = getWeights(network, 0);
    for (int unit = 0; unit < weights[0].length; unit++) {
      weights[0][unit] =
          weights[0][unit] * network.getTargetScale() + (double) scaling.get("target_centre");
      for (int input = 0; input < centres.length; input++) {
        weights[input + 1][unit] *= factors[input] * network.getTargetScale();
        weights[0][unit] -= weights[input + 1][unit] * centres[input];
      }
    }
    return "\nThe same weights in the data's units"
        + (schema.target().isNumeric() ? "" : ", as log-odds")
        + ":\n"
        + formatMatrix(
            ModelText.getInputNames(schema, network),
            ModelText.getOutputNames(schema),
            weights,
            // Unscaled coefficients may be tiny, so those keep their significant digits.
            weight ->
                String.format(
                    Locale.ROOT,
                    Math.abs(weight) < 0.1 ? "%." + (precision + 1) + "g" : "%." + precision + "f",
                    weight));
  }

  private static TextTable formatMatrix(
      List<String> sources, List<String> units, double[][] weights, DoubleFunction<String> format) {
    TextTable table = new TextTable();
    table.addRow(Stream.concat(Stream.of(""), units.stream()).toList());
    for (int row = 0; row < weights.length; row++) {
      String name = row == 0 ? "(bias)" : sources.get(row - 1);
      table.addRow(
          Stream.concat(Stream.of(name), Arrays.stream(weights[row]).mapToObj(format)).toList());
    }
    return table;
  }
}
