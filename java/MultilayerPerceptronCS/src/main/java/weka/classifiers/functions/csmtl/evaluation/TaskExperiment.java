package weka.classifiers.functions.csmtl.evaluation;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import weka.classifiers.functions.CsMtlClassifier;
import weka.classifiers.functions.MultilayerPerceptronCSAuto;
import weka.classifiers.functions.csmtl.core.Predictor;
import weka.classifiers.functions.csmtl.evaluation.CrossValidationConfig.Feature;
import weka.classifiers.functions.csmtl.evaluation.result.Arm;
import weka.classifiers.functions.csmtl.evaluation.result.Comparison;

/** Divides one primary task's trials into jobs, and reads the jobs' results back. */
final class TaskExperiment {
  private final CsMtlClassifier learner;
  private final EvaluationData data;
  private final CrossValidationConfig config;
  private final TaskDesign design;
  private final TrialRunner runner;
  private final RelatednessProbe probe;
  private final List<Job> jobs = new ArrayList<>();

  /**
   * Work that may run on any machine.
   *
   * @param probedRows the primary rows on which the job's model measures relatedness; or null
   * @param rowCount the number of training rows, which measures the work
   * @param isLarge whether its one fit serves many trials, so that it should have all threads
   * @param action maps a thread count to each trial's predictions, then the probe's measurements
   */
  record Job(
      List<Trial> trials,
      int[] probedRows,
      int rowCount,
      boolean isLarge,
      IntFunction<List<double[]>> action) {}

  TaskExperiment(CsMtlClassifier learner, EvaluationData data, CrossValidationConfig config) {
    this.learner = learner;
    this.data = data;
    this.config = config;
    boolean isEnsemble = learner instanceof MultilayerPerceptronCSAuto;
    design = new TaskDesign(data, config, isEnsemble);
    runner = new TrialRunner(learner, data, design.getSecondaryRows());
    probe = new RelatednessProbe(data, design.getPrimaryRows());

    Map<Boolean, List<Trial>> trialsBySharing =
        design.listFoldTrials().stream()
            .collect(
                Collectors.partitioningBy(
                    trial -> design.usesSharedFit(trial.arm(), trial.size())));
    List<Trial> sharedTrials = trialsBySharing.get(true);
    boolean needsRelatedness = !config.hasFeature(Feature.FOLDS_ONLY);
    // Cross-validated ensembles hold out every primary row once, which saves a fit.
    boolean probesFolds =
        needsRelatedness
            && sharedTrials.isEmpty()
            && isEnsemble
            && data.times() == null
            && config.split().test() == null;
    if (!sharedTrials.isEmpty() || needsRelatedness && !probesFolds) {
      addSharedJob(sharedTrials, needsRelatedness);
    }
    List<Fold> folds = design.getFolds();
    List<Trial> probedTrials =
        TaskDesign.listTrials(
            Arm.CSMTL,
            Trial.ALL_ROWS,
            folds.subList(0, probesFolds ? folds.size() / config.repeats() : 0));
    trialsBySharing.get(false).forEach(trial -> addTrialJob(trial, probedTrials.indexOf(trial)));
    addEpisodeJobs(design.getEpisodes());
  }

  List<Job> getJobs() {
    return jobs;
  }

  private void addSharedJob(List<Trial> trials, boolean needsRelatedness) {
    int[] rows = trials.isEmpty() ? design.getSecondaryRows() : design.getCommonSecondaryRows();
    int[] probedRows = needsRelatedness ? probe.filterSampledRows(design.getPrimaryRows()) : null;
    jobs.add(
        new Job(
            trials,
            probedRows,
            rows.length,
            true,
            threads -> {
              TrialRunner.SharedFit fit = runner.trainSharedFit(rows, threads);
              List<double[]> results = new ArrayList<>(fit.runTrials(trials, threads));
              if (needsRelatedness) {
                Predictor model = fit.addPrimary(design.getPrimaryRows(), threads);
                results.addAll(probe.measureModel(model, probedRows, true, threads));
              }
              return results;
            }));
  }

  /** {@code probeIndex} is the trial's index among those that measure relatedness, or -1. */
  private void addTrialJob(Trial trial, int probeIndex) {
    int[] probedRows = probeIndex < 0 ? null : probe.filterSampledRows(trial.fold().test());
    jobs.add(
        new Job(
            List.of(trial),
            probedRows,
            trial.arm() == Arm.CONSTANT
                ? 0
                : trial.getTrainingRows().length + runner.findOtherRows(trial).length,
            false,
            threads -> {
              TrialRunner.Outcome outcome = runner.runTrial(trial, threads);
              List<double[]> results = new ArrayList<>(List.of(outcome.predictions()));
              if (probedRows != null) {
                results.addAll(
                    probe.measureModel(outcome.model(), probedRows, probeIndex == 0, threads));
              }
              return results;
            }));
  }

  private void addEpisodeJobs(List<Fold> episodes) {
    if (episodes.isEmpty()) {
      return;
    }
    List<Trial> trials =
        IntStream.of(Trial.ALL_ROWS, 0)
            .boxed()
            .flatMap(size -> TaskDesign.listTrials(Arm.CSMTL, size, episodes).stream())
            .toList();
    jobs.add(
        new Job(
            trials,
            null,
            design.getSecondaryRows().length,
            true,
            threads -> runner.runEpisodes(trials, threads)));
    TaskDesign.listTrials(Arm.SINGLE, Trial.ALL_ROWS, episodes)
        .forEach(trial -> addTrialJob(trial, -1));
  }

  /** Builds the result from those of the jobs, in their order. */
  Comparison assembleResults(List<List<double[]>> results) {
    Map<Trial, double[]> predictions = new HashMap<>();
    List<RelatednessProbe.Measurement> measurements = new ArrayList<>();
    for (int index = 0; index < jobs.size(); index++) {
      Job job = jobs.get(index);
      Iterator<double[]> values = results.get(index).iterator();
      job.trials().forEach(trial -> predictions.put(trial, values.next()));
      if (job.probedRows() != null) {
        measurements.add(
            new RelatednessProbe.Measurement(job.probedRows(), values.next(), values.next()));
      }
    }
    return new ComparisonAssembler(data, design, config, predictions)
        .createComparison(
            ExperimentDescriber.createSummary(learner, data, config, design),
            probe.estimateRelatedness(measurements));
  }
}
