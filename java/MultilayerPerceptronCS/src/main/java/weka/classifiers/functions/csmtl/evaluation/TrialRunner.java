package weka.classifiers.functions.csmtl.evaluation;

import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import weka.classifiers.functions.CsMtlClassifier;
import weka.classifiers.functions.csmtl.core.Examples;
import weka.classifiers.functions.csmtl.core.Parallel;
import weka.classifiers.functions.csmtl.core.Predictor;
import weka.classifiers.functions.csmtl.ensemble.EnsembleModel;
import weka.classifiers.functions.csmtl.ensemble.EnsembleTrainer;
import weka.classifiers.functions.csmtl.evaluation.result.Arm;
import weka.classifiers.functions.csmtl.math.DoubleVectors;

/** Trains the models of one primary task's trials, and predicts their test rows. */
final class TrialRunner {
  private static final int[] NO_ROWS = {};

  private final CsMtlClassifier learner;
  private final EvaluationData data;
  private final int[] secondaryRows;

  /**
   * A trial's predictions, in the layout of {@link ArmTrainer#predictRows}.
   *
   * @param model null for the constant, and if no row could train it
   */
  record Outcome(Predictor model, double[] predictions) {}

  TrialRunner(CsMtlClassifier learner, EvaluationData data, int[] secondaryRows) {
    this.learner = learner;
    this.data = data;
    this.secondaryRows = secondaryRows;
  }

  /** Returns the secondary rows that train with a trial's primary rows. */
  int[] findOtherRows(Trial trial) {
    boolean isAlone = trial.arm() == Arm.SINGLE || trial.arm() == Arm.CONSTANT;
    return isAlone ? NO_ROWS : trial.fold().filterUsableRows(data, secondaryRows);
  }

  /** Trains the trial's whole model. */
  Outcome runTrial(Trial trial, int threads) {
    int[] primaryRows = trial.getTrainingRows();
    int[] otherRows = findOtherRows(trial);
    Examples training = data.selectTraining(primaryRows, otherRows);
    if (training.size() == 0 || primaryRows.length == 0 && data.outcomeRows() != null) {
      return new Outcome(null, createMissingPredictions(trial));
    }
    Outcome outcome =
        ArmTrainer.trainAndPredict(
            trial.arm(),
            learner,
            data.dataset().withExamples(training),
            data.examples().select(trial.fold().test()),
            threads);
    return new Outcome(
        outcome.model(),
        data.unstandardizePredictions(outcome.predictions(), primaryRows, otherRows));
  }

  private double[] createMissingPredictions(Trial trial) {
    return DoubleVectors.createFilled(
        trial.fold().test().length * ArmTrainer.getPredictionWidth(data.examples().shape()),
        Double.NaN);
  }

  /** Trains without the episodes' tasks, and then adds each of them as the primary is added. */
  List<double[]> runEpisodes(List<Trial> trials, int threads) {
    Fold allTests = Fold.mergeTestRows(trials.stream().map(Trial::fold).toList());
    BitSet heldOutTasks = new BitSet();
    Arrays.stream(allTests.test()).forEach(row -> heldOutTasks.set(data.examples().tasks()[row]));
    int[] rows =
        allTests.filterUsableRows(
            data, data.findTrainingRows(task -> task > 0 && !heldOutTasks.get(task)));
    return rows.length == 0
        ? trials.stream().map(this::createMissingPredictions).toList()
        : trainSharedFit(rows, threads).runTrials(trials, threads);
  }

  private Examples selectWeighted(int[] primaryRows, int[] otherRows) {
    return learner
        .applyClassWeights(data.dataset().withExamples(data.selectTraining(primaryRows, otherRows)))
        .examples();
  }

  SharedFit trainSharedFit(int[] rows, int threads) {
    return new SharedFit(rows, threads);
  }

  /** The tuning-free learner on secondary rows alone, to which a primary task can be added. */
  final class SharedFit {
    private final int[] rows;
    private final EnsembleModel model;

    private SharedFit(int[] rows, int threads) {
      this.rows = rows;
      model = EnsembleTrainer.train(selectWeighted(NO_ROWS, rows), learner.getSeed(), threads);
    }

    /** Fits task 0 on {@code primaryRows}, with the class weights of a full fit. */
    EnsembleModel addPrimary(int[] primaryRows, int threads) {
      if (primaryRows.length == 0) {
        return model;
      }
      Examples all = selectWeighted(primaryRows, rows);
      return model.withTask(0, all.select(all.getTaskRows(0)), learner.getSeed(), threads);
    }

    List<double[]> runTrials(List<Trial> trials, int threads) {
      return Parallel.map(
          trials.size(),
          threads,
          index -> {
            int[] primaryRows = trials.get(index).getTrainingRows();
            Examples test = data.examples().select(trials.get(index).fold().test());
            return data.unstandardizePredictions(
                ArmTrainer.predictRows(addPrimary(primaryRows, 1), test), primaryRows, rows);
          });
    }
  }
}
