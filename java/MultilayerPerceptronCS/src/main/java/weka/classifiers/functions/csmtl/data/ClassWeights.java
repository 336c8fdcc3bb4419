package weka.classifiers.functions.csmtl.data;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import weka.classifiers.functions.csmtl.core.Examples;
import weka.classifiers.functions.csmtl.core.InputException;
import weka.classifiers.functions.csmtl.data.schema.Column;
import weka.classifiers.functions.csmtl.data.schema.NameIndex;

/**
 * Multiplies each row's weight by a factor for its class, as scikit-learn's {@code class_weight}.
 *
 * <p>With "balanced", class c has the factor W / (k W_c), where W_c is the total weight of its rows
 * in all tasks, W that of all rows, and k the number of classes that have rows.
 */
public final class ClassWeights {
  private static final String BALANCED = "balanced";

  /** One LABEL=WEIGHT pair. A backslash escapes the next character of the label. */
  private static final Pattern PAIR =
      Pattern.compile("\\G((?:[^\\\\,]|\\\\.)*)=([^,=]*)(?:,|\\z)", Pattern.DOTALL);

  private ClassWeights() {}

  /**
   * Reweights the training and validation rows, with factors computed from the training rows.
   *
   * @param option empty for no change, "balanced", or pairs such as "yes=5,no=1"
   */
  public static Dataset applyWeights(String option, Dataset dataset) {
    if (option.isBlank()) {
      return dataset;
    }
    Column target = dataset.schema().target();
    if (target.isNumeric()) {
      throw new InputException(
          "The class weight '%s' needs classes, but '%s' is numeric.", option, target.name());
    }
    double[] factors =
        BALANCED.equalsIgnoreCase(option.strip())
            ? computeBalancedFactors(dataset.examples())
            : parseFactors(option, target);
    Examples examples = multiplyWeights(dataset.examples(), factors);
    if (Arrays.stream(examples.weights()).noneMatch(weight -> weight > 0)) {
      throw new InputException("The class weight '%s' gives every row the weight 0.", option);
    }
    return dataset
        .withExamples(examples)
        .withValidation(multiplyWeights(dataset.validation(), factors));
  }

  private static double[] computeBalancedFactors(Examples examples) {
    double[] totals = new double[examples.shape().classes()];
    for (int row = 0; row < examples.size(); row++) {
      totals[(int) examples.targets()[row]] += examples.weights()[row];
    }
    double total = Arrays.stream(totals).sum();
    long classCount = Arrays.stream(totals).filter(weight -> weight > 0).count();
    return Arrays.stream(totals).map(w -> w > 0 ? total / (classCount * w) : 1).toArray();
  }

  private static double[] parseFactors(String option, Column target) {
    double[] factors = new double[target.getLabelCount()];
    Arrays.fill(factors, Double.NaN);
    List<String> unknown = new ArrayList<>();
    NameIndex classes = new NameIndex(target.labels());
    Matcher pair = PAIR.matcher(option);
    for (int end = 0; end < option.length(); end = pair.end()) {
      double factor = pair.find() ? NameIndex.parseNumber(pair.group(2)) : Double.NaN;
      if (!(factor >= 0 && Double.isFinite(factor))) {
        throw new InputException(
            "The class weight must be 'balanced' or pairs such as yes=5,no=1 with weights of at"
                + " least 0, not '%s'.",
            option);
      }
      String label = pair.group(1).replaceAll("(?s)\\\\(.)", "$1");
      int index = classes.findIndex(label);
      if (index < 0) {
        unknown.add(label);
      } else {
        factors[index] = factor;
      }
    }
    // A fold may lack a class, but a name that leaves a class without a weight is a mistake.
    if (!unknown.isEmpty() && Arrays.stream(factors).anyMatch(Double::isNaN)) {
      throw new InputException(
          "The class weight names %s, but the classes are %s.",
          NameIndex.formatList(unknown), NameIndex.formatList(target.labels()));
    }
    return Arrays.stream(factors).map(factor -> Double.isNaN(factor) ? 1 : factor).toArray();
  }

  private static Examples multiplyWeights(Examples examples, double[] factors) {
    double[] weights = new double[examples.size()];
    Arrays.setAll(weights, row -> examples.weights()[row] * factors[(int) examples.targets()[row]]);
    return examples.withWeights(weights);
  }
}
