package weka.classifiers.functions.csmtl.data;

import java.util.List;
import weka.classifiers.functions.csmtl.core.InputException;
import weka.core.Attribute;
import weka.core.AttributeStats;
import weka.core.Instances;

/**
 * Refuses row identifiers in the WEKA applications that save the training data's header beside a
 * model. That header lists every label, including those that {@link LabelSelector} left out. WEKA
 * gives a classifier no control over it and does not say who is training it, so this reads the call
 * stack.
 */
public final class SavedHeaderGuard {
  private static final List<String> HEADER_SAVING_CLASSES =
      List.of("weka.gui.explorer.ClassifierPanel", "weka.knowledgeflow.steps.Classifier");

  /** A column with fewer labels for its rows names subjects, and the evaluation needs it. */
  private static final double MIN_DISTINCT_FRACTION = 0.9;

  private SavedHeaderGuard() {}

  /** {@code schema} is that of the model that was trained on {@code data}. */
  public static void checkIdentifiers(Instances data, ModelSchema schema) {
    for (String name : schema.unusedColumns()) {
      Attribute attribute = data.attribute(name);
      if (attribute != null
          && attribute.isNominal()
          && identifiesRows(data, attribute)
          && isHeaderSaved()) {
        throw new InputException(
            "Column '%s' has its own label in nearly every row, so it looks like an identifier. The"
                + " model does not use it, but WEKA would save all its labels in the model's file."
                + " Remove the column, for example in the Preprocess tab.",
            name);
      }
    }
  }

  private static boolean identifiesRows(Instances data, Attribute attribute) {
    AttributeStats counts = data.attributeStats(attribute.index());
    return counts.distinctCount > MIN_DISTINCT_FRACTION * (counts.totalCount - counts.missingCount);
  }

  private static boolean isHeaderSaved() {
    return StackWalker.getInstance()
        .walk(
            frames ->
                frames
                    .map(frame -> frame.getClassName().split("\\$")[0])
                    .anyMatch(HEADER_SAVING_CLASSES::contains));
  }
}
