package weka.classifiers.functions.csmtl.evaluation;

import java.io.File;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import weka.classifiers.functions.CsMtlClassifier;
import weka.classifiers.functions.MultilayerPerceptronCSAuto;
import weka.classifiers.functions.csmtl.data.schema.Column;
import weka.classifiers.functions.csmtl.evaluation.result.Arm;
import weka.classifiers.functions.csmtl.evaluation.result.ExperimentSummary;
import weka.classifiers.functions.csmtl.model.TextTable;

/** Says in words what an experiment tested, grouped and left out. */
final class ExperimentDescriber {
  private ExperimentDescriber() {}

  static ExperimentSummary createSummary(
      CsMtlClassifier learner,
      EvaluationData data,
      CrossValidationConfig config,
      TaskDesign design) {
    List<Fold> folds = design.getFolds();
    int[] primaryRows = design.getPrimaryRows();
    int[] classCounts = new int[data.examples().shape().classes()];
    if (classCounts.length > 0) {
      Arrays.stream(primaryRows)
          .forEach(row -> classCounts[(int) data.examples().targets()[row]]++);
    }
    Column target = data.dataset().schema().target();
    String method =
        String.format(
            Locale.ROOT,
            "%s predicts '%s' (%s) for the task '%s': %s.",
            learner instanceof MultilayerPerceptronCSAuto
                ? "The tuning-free learner"
                : "The paper's perceptron",
            target.name(),
            target.isNumeric() ? "numeric" : target.getLabelCount() + " classes",
            data.taskNames().get(0),
            describeFolds(config, folds, primaryRows.length));
    return new ExperimentSummary(
        learner.getClass().getSimpleName(),
        method,
        data.dataset().schema(),
        data.taskNames(),
        data.examples().select(data.findTrainingRows(task -> true)).countTaskRows(),
        classCounts,
        folds.stream().mapToInt(fold -> fold.test().length).toArray(),
        config.repeats(),
        Arrays.stream(Fold.mergeTestRows(folds).test()).map(row -> data.tableRows()[row]).toArray(),
        Stream.concat(
                Stream.of(
                    data.subjects().describe(),
                    describeSubjects(data, folds, primaryRows),
                    describeLateRows(data, folds)),
                data.notes().stream())
            .filter(note -> !note.isEmpty())
            .toList(),
        design.usesSharedFit(Arm.CSMTL, Trial.ALL_ROWS));
  }

  private static String describeFolds(
      CrossValidationConfig config, List<Fold> folds, int rowCount) {
    int testCount = folds.stream().mapToInt(fold -> fold.test().length).sum();
    if (config.split().test() != null) {
      return String.format(
          Locale.ROOT,
          "trained on %d of its rows, and tested on %d rows of %s",
          folds.get(0).training().length,
          testCount,
          new File(config.split().test().name()).getName());
    }
    if (!config.split().timeColumn().isEmpty()) {
      return String.format(
          Locale.ROOT,
          "the last %d of its %d rows by '%s' are tested in %s, after training on earlier rows only",
          testCount,
          rowCount,
          config.split().timeColumn(),
          TextTable.formatCount(folds.size(), "fold"));
    }
    return String.format(
        Locale.ROOT,
        "%d-fold cross-validation of its %d rows%s",
        folds.size() / config.repeats(),
        rowCount,
        config.repeats() > 1 ? ", " + config.repeats() + " times" : "");
  }

  private static String describeSubjects(EvaluationData data, List<Fold> folds, int[] primaryRows) {
    if (data.subjects().groups() == null) {
      return "";
    }
    BitSet testSubjects = data.findSubjects(Fold.mergeTestRows(folds).test());
    long excludedCount =
        Arrays.stream(data.findTrainingRows(task -> task > 0 || data.hasTestRows()))
            .filter(row -> testSubjects.get(data.examples().groups()[row]))
            .count();
    int subjectCount = data.findSubjects(primaryRows).cardinality();
    return (subjectCount < primaryRows.length
            ? "The primary task has " + TextTable.formatCount(subjectCount, "subject") + ". "
            : "")
        + "No subject both trains and is tested"
        + (excludedCount == 0
            ? "."
            : data.hasTestRows()
                ? ", so training leaves out " + TextTable.formatCount(excludedCount, "row") + "."
                : ", so a fold leaves out the secondary rows of its subjects ("
                    + TextTable.formatCount(excludedCount, "row")
                    + " in all).");
  }

  private static String describeLateRows(EvaluationData data, List<Fold> folds) {
    double[] times = data.times();
    if (times == null) {
      return "";
    }
    double lastStart =
        Arrays.stream(folds.get(folds.size() - 1).test())
            .mapToDouble(row -> times[row])
            .min()
            .orElseThrow();
    long lateCount =
        Arrays.stream(data.findTrainingRows(task -> task > 0))
            .filter(row -> times[row] >= lastStart)
            .count();
    return lateCount == 0
        ? ""
        : "Left out: "
            + TextTable.formatCount(lateCount, "secondary row")
            + " too late to train any fold.";
  }
}
