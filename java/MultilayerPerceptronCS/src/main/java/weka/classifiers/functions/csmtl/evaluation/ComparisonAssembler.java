package weka.classifiers.functions.csmtl.evaluation;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import weka.classifiers.functions.csmtl.evaluation.result.Arm;
import weka.classifiers.functions.csmtl.evaluation.result.ArmResult;
import weka.classifiers.functions.csmtl.evaluation.result.Comparison;
import weka.classifiers.functions.csmtl.evaluation.result.ExperimentSummary;
import weka.classifiers.functions.csmtl.evaluation.result.LearningCurve;
import weka.classifiers.functions.csmtl.evaluation.statistics.Correlation;
import weka.classifiers.functions.csmtl.evaluation.statistics.GainEstimate;
import weka.classifiers.functions.csmtl.evaluation.statistics.GainPrior;
import weka.classifiers.functions.csmtl.evaluation.statistics.LossRatio;
import weka.classifiers.functions.csmtl.evaluation.statistics.PredictionSet;
import weka.classifiers.functions.csmtl.evaluation.statistics.Relatedness;

/**
 * Turns the predictions of one primary task's trials into a {@link Comparison}.
 *
 * @param predictions of each trial, in the layout of {@link ArmTrainer#predictRows}
 */
record ComparisonAssembler(
    EvaluationData data,
    TaskDesign design,
    CrossValidationConfig config,
    Map<Trial, double[]> predictions) {

  Comparison createComparison(ExperimentSummary summary, List<Relatedness> relatedness) {
    List<Fold> folds = design.getFolds();
    Map<Integer, List<ArmResult>> resultsBySize = new TreeMap<>();
    predictions.keySet().stream()
        .filter(trial -> trial.fold().equals(folds.get(0)))
        .sorted(Comparator.comparing(Trial::arm))
        .forEach(
            trial ->
                resultsBySize
                    .computeIfAbsent(trial.size(), unused -> new ArrayList<>())
                    .add(
                        new ArmResult(
                            trial.arm(),
                            collectPredictions(trial.arm(), trial.size(), folds),
                            config.repeats())));
    List<ArmResult> arms = resultsBySize.remove(Trial.ALL_ROWS);
    double meanTrainingSize =
        folds.stream().mapToInt(fold -> fold.training().length).average().orElseThrow();
    LearningCurve curve =
        new LearningCurve(
            resultsBySize,
            (int) Math.round(meanTrainingSize),
            arms.subList(0, 2),
            config.sizes().length == 0);
    LossRatio observed = compareArms(folds);
    Map<Integer, GainPrior.TaskEvidence> evidence = summarizeEpisodes();
    // Without a shared fit, only a requested curve has zero-shot trials; it must not change the
    // gain.
    Correlation zeroShot =
        design.usesSharedFit(Arm.CSMTL, 0) && !evidence.isEmpty()
            ? correlateZeroShot(folds)
            : Correlation.UNKNOWN;
    Map<Integer, Double> secondaryRatios = new TreeMap<>();
    evidence.forEach((task, one) -> secondaryRatios.put(task, one.logRatio()));
    return new Comparison(
        summary,
        relatedness,
        arms.subList(0, arms.size() - 1),
        arms.get(arms.size() - 1),
        curve,
        observed,
        secondaryRatios,
        GainEstimate.computePosterior(
            observed, GainPrior.createPrior(List.copyOf(evidence.values()), zeroShot)));
  }

  /** Averages the episodes of each secondary task that had some. */
  private Map<Integer, GainPrior.TaskEvidence> summarizeEpisodes() {
    Map<Integer, GainPrior.TaskEvidence> evidence = new TreeMap<>();
    design.getEpisodes().stream()
        .collect(
            Collectors.groupingBy(
                episode -> data.examples().tasks()[episode.test()[0]],
                Collectors.mapping(List::of, Collectors.toList())))
        .forEach(
            (task, episodes) ->
                evidence.put(
                    task,
                    new GainPrior.TaskEvidence(
                        episodes.stream()
                            .mapToDouble(episode -> compareArms(episode).logRatio())
                            .average()
                            .orElseThrow(),
                        correlateZeroShot(episodes.get(0)))));
    evidence.values().removeIf(one -> Double.isNaN(one.logRatio()));
    return evidence;
  }

  private LossRatio compareArms(List<Fold> splits) {
    return LossRatio.compareLosses(
        collectPredictions(Arm.CSMTL, Trial.ALL_ROWS, splits),
        collectPredictions(Arm.SINGLE, Trial.ALL_ROWS, splits));
  }

  private Correlation correlateZeroShot(List<Fold> splits) {
    PredictionSet zeroShot = collectPredictions(Arm.CSMTL, 0, splits);
    int outputCount = zeroShot.rows().shape().getOutputCount();
    return Correlation.correlatePredictions(
        Arrays.stream(zeroShot.values())
            .flatMapToDouble(row -> Arrays.stream(row, 0, outputCount))
            .toArray(),
        zeroShot.rows());
  }

  private PredictionSet collectPredictions(Arm arm, int size, List<Fold> splits) {
    int width = ArmTrainer.getPredictionWidth(data.examples().shape());
    return new PredictionSet(
        data.examples().select(Fold.mergeTestRows(splits).test()),
        IntStream.range(0, splits.size())
            .flatMap(fold -> Arrays.stream(splits.get(fold).test()).map(row -> fold))
            .toArray(),
        TaskDesign.listTrials(arm, size, splits).stream()
            .map(predictions::get)
            .flatMap(
                values ->
                    IntStream.range(0, values.length / width)
                        .mapToObj(
                            row -> Arrays.copyOfRange(values, row * width, (row + 1) * width)))
            .toArray(double[][]::new));
  }
}
