package weka.classifiers.functions.csmtl.evaluation;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.Function;
import java.util.stream.IntStream;
import weka.classifiers.functions.csmtl.core.InputException;
import weka.classifiers.functions.csmtl.math.IntArrays;
import weka.classifiers.functions.csmtl.model.TextTable;
import weka.core.Attribute;
import weka.core.DenseInstance;
import weka.core.Instances;

/** Splits the primary rows so that no subject is on both sides of a fold. */
final class FoldPlanner {
  private static final int DEFAULT_TIME_FOLD_COUNT = 5;

  private final EvaluationData data;
  private final CrossValidationConfig config;
  private final int[] primaryRows;

  private FoldPlanner(EvaluationData data, CrossValidationConfig config) {
    this.data = data;
    this.config = config;
    primaryRows = data.findTrainingRows(task -> task == 0);
  }

  /** Returns every fold of every repeat. {@code defaultCount} applies to random folds. */
  static List<Fold> planFolds(EvaluationData data, CrossValidationConfig config, int defaultCount) {
    FoldPlanner planner = new FoldPlanner(data, config);
    if (config.split().test() != null) {
      return List.of(planner.planTestFold());
    }
    return data.times() == null ? planner.planRandomFolds(defaultCount) : planner.planTimeFolds();
  }

  /** WEKA's own stratified folds, drawn over one row of each subject. */
  private List<Fold> planRandomFolds(int defaultCount) {
    Map<Integer, List<Integer>> subjectRows = new LinkedHashMap<>();
    for (int row : primaryRows) {
      subjectRows
          .computeIfAbsent(data.examples().groups()[row], unused -> new ArrayList<>())
          .add(row);
    }
    int foldCount =
        chooseFoldCount(
            defaultCount,
            subjectRows.size(),
            subjectRows.size() < primaryRows.length ? "subject" : "labelled row");
    Function<Instances, int[]> expand =
        subjects ->
            subjects.stream()
                .flatMap(subject -> subjectRows.get((int) subject.value(0)).stream())
                .mapToInt(Integer::intValue)
                .toArray();
    List<Fold> folds = new ArrayList<>();
    for (int repeat = 0; repeat < config.repeats(); repeat++) {
      Instances subjects = createSubjectInstances(subjectRows);
      Random random = new Random(config.seed() + repeat);
      subjects.randomize(random);
      subjects.stratify(foldCount);
      for (int fold = 0; fold < foldCount; fold++) {
        folds.add(
            new Fold(
                expand.apply(subjects.trainCV(foldCount, fold, random)),
                expand.apply(subjects.testCV(foldCount, fold))));
      }
    }
    return folds;
  }

  private int chooseFoldCount(int defaultCount, int unitCount, String unit) {
    int foldCount =
        config.folds() > 0 ? config.folds() : Math.max(2, Math.min(defaultCount, unitCount));
    if (foldCount > unitCount) {
      throw new InputException(
          "The task '%s' has %s, too few for %d folds.",
          data.taskNames().get(0), TextTable.formatCount(unitCount, unit), foldCount);
    }
    return foldCount;
  }

  private Instances createSubjectInstances(Map<Integer, List<Integer>> subjectRows) {
    List<String> labels =
        IntStream.range(0, data.examples().shape().classes()).mapToObj(String::valueOf).toList();
    Attribute target = labels.isEmpty() ? new Attribute("target") : new Attribute("target", labels);
    Instances subjects =
        new Instances(
            "subjects",
            new ArrayList<>(List.of(new Attribute("subject"), target)),
            subjectRows.size());
    subjects.setClassIndex(1);
    subjectRows.forEach(
        (subject, rows) ->
            subjects.add(
                new DenseInstance(
                    1, new double[] {subject, data.examples().targets()[rows.get(0)]})));
    return subjects;
  }

  /** Rolling-origin evaluation: the later half of the distinct times, in consecutive blocks. */
  private List<Fold> planTimeFolds() {
    double[] times = data.times();
    double[] distinctTimes =
        Arrays.stream(primaryRows)
            .mapToDouble(row -> times[row] + 0.0)
            .filter(time -> !Double.isNaN(time))
            .sorted()
            .distinct()
            .toArray();
    int testTimeCount = distinctTimes.length / 2;
    int firstTestIndex = distinctTimes.length - testTimeCount;
    int foldCount =
        testTimeCount == 1 && config.folds() == 0
            ? 1
            : chooseFoldCount(DEFAULT_TIME_FOLD_COUNT, testTimeCount, "later time");
    List<Fold> folds = new ArrayList<>();
    for (int fold = 0; fold < foldCount; fold++) {
      double start = distinctTimes[firstTestIndex + fold * testTimeCount / foldCount];
      double end = distinctTimes[firstTestIndex + (fold + 1) * testTimeCount / foldCount - 1];
      folds.add(
          createFold(
              Arrays.stream(primaryRows)
                  .filter(row -> start <= times[row] && times[row] <= end)
                  .toArray()));
    }
    return folds;
  }

  private Fold planTestFold() {
    int[] test =
        IntStream.range(data.trainingCount(), data.examples().size())
            .filter(row -> data.examples().tasks()[row] == 0)
            .filter(row -> data.times() == null || !Double.isNaN(data.times()[row]))
            .toArray();
    if (test.length == 0) {
      throw new InputException(
          "%s has no labelled row of the task '%s'.",
          config.split().test().name(), data.taskNames().get(0));
    }
    return createFold(test);
  }

  private Fold createFold(int[] test) {
    int[] training = new Fold(primaryRows, test).filterUsableRows(data, primaryRows);
    if (training.length == 0) {
      throw new InputException(
          "No row of the task '%s' is left to train on: each shares a subject with a test row%s. %s"
              + " To test on subjects that also train, set the group to none.",
          data.taskNames().get(0),
          data.times() == null ? "" : " or is not earlier",
          data.subjects().describe());
    }
    IntArrays.shuffle(training, new Random(config.seed()));
    return new Fold(training, test);
  }
}
