package weka.classifiers.functions.csmtl.evaluation;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.Random;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.Function;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import weka.classifiers.Evaluation;
import weka.classifiers.functions.CsMtlClassifier;
import weka.classifiers.functions.MultilayerPerceptron;
import weka.classifiers.functions.MultilayerPerceptronCS;
import weka.classifiers.functions.MultilayerPerceptronCSAuto;
import weka.classifiers.functions.Samples;
import weka.classifiers.functions.csmtl.core.Predictor;
import weka.classifiers.functions.csmtl.data.Dataset;
import weka.classifiers.functions.csmtl.data.schema.Grouping;
import weka.classifiers.functions.csmtl.data.schema.Sources;
import weka.classifiers.functions.csmtl.data.schema.Table;
import weka.classifiers.functions.csmtl.evaluation.CrossValidationConfig.Feature;
import weka.classifiers.functions.csmtl.evaluation.result.Arm;
import weka.classifiers.functions.csmtl.evaluation.result.ArmResult;
import weka.classifiers.functions.csmtl.evaluation.result.Comparison;
import weka.classifiers.functions.csmtl.evaluation.result.LearningCurve;
import weka.classifiers.functions.csmtl.evaluation.statistics.PredictionFixtures;
import weka.classifiers.functions.csmtl.math.DoubleVectors;
import weka.core.Instances;

class ExperimentTest {
  private static final int X1 = 1;
  private static final int X2 = 2;

  private static Sources createSources(Instances data, String group) {
    return new Sources(
        Table.of("data", data), List.of(), List.of(), "site", "t0", new Grouping(group, List.of()));
  }

  private static CrossValidationConfig createConfig(int folds, Feature... features) {
    return new CrossValidationConfig(folds, 1, 1, List.of(features), SplitOptions.RANDOM);
  }

  private static Comparison compare(
      CsMtlClassifier learner, Sources sources, CrossValidationConfig config) {
    return new Experiment(learner, sources, config).runJobs(1, share -> {}).comparisons().get(0);
  }

  /** Returns three sites whose input x1 is the row's index. */
  private static Instances createIndexedSites(int primaryCount) {
    Instances data = Samples.sites(primaryCount, 15, 10);
    IntStream.range(0, data.size()).forEach(row -> data.get(row).setValue(X1, row));
    return data;
  }

  /** Records the first input of the rows of each fit. */
  private static final class RecordingLearner extends MultilayerPerceptronCS {
    private static final long serialVersionUID = 1L;
    private final transient List<List<Integer>> fits = new ArrayList<>();

    @Override
    public Predictor train(Dataset dataset, int threads) {
      List<Integer> rows = new ArrayList<>();
      double[] values = new double[3];
      for (int row = 0; row < dataset.examples().size(); row++) {
        dataset.examples().rows().read(row, values);
        rows.add((int) values[0]);
      }
      fits.add(rows);
      setTrainingTime(1);
      return super.train(dataset, threads);
    }
  }

  private static List<Integer> getTestRows(Comparison comparison, int fold) {
    int[] folds = comparison.constant().getPredictions().folds();
    return IntStream.range(0, folds.length)
        .filter(i -> folds[i] == fold)
        .mapToObj(i -> comparison.summary().tableRows()[i])
        .toList();
  }

  @Test
  void exactlyTheRowsOfOtherSubjectsTrain() {
    Random random = new Random(0);
    for (int trial = 0; trial < 10; trial++) {
      int primaryCount = 12 + random.nextInt(20);
      int foldCount = 2 + random.nextInt(5);
      Instances data = createIndexedSites(primaryCount);
      IntStream.range(0, data.size()).forEach(row -> data.get(row).setValue(X2, row % 9));
      RecordingLearner learner = new RecordingLearner();
      Comparison result =
          compare(
              learner,
              createSources(data, data.attribute(X2).name()),
              createConfig(foldCount, Feature.FOLDS_ONLY));
      assertThat(result.summary().tableRows())
          .containsExactlyInAnyOrder(IntStream.range(0, primaryCount).toArray());
      for (int fold = 0; fold < foldCount; fold++) {
        List<Integer> subjects = getTestRows(result, fold).stream().map(row -> row % 9).toList();
        List<Integer> usable =
            IntStream.range(0, data.size())
                .filter(row -> !subjects.contains(row % 9))
                .boxed()
                .toList();
        assertThat(learner.fits.get(fold))
            .containsExactlyInAnyOrderElementsOf(
                usable.stream().filter(row -> row < primaryCount).toList());
        assertThat(learner.fits.get(foldCount + fold)).containsExactlyInAnyOrderElementsOf(usable);
      }
    }
  }

  @Test
  void onlyEarlierRowsOfAnyTaskTrain() {
    Instances data = createIndexedSites(20);
    IntUnaryOperator getTime = row -> row * 7 % 10;
    IntStream.range(0, data.size())
        .forEach(row -> data.get(row).setValue(X2, getTime.applyAsInt(row)));
    RecordingLearner learner = new RecordingLearner();
    SplitOptions split = new SplitOptions(data.attribute(X2).name(), List.of(), null, null);
    Comparison result =
        compare(
            learner,
            createSources(data, ""),
            new CrossValidationConfig(0, 1, 1, List.of(Feature.FOLDS_ONLY), split));
    for (int fold = 0; fold < 5; fold++) {
      int time = 5 + fold;
      assertThat(getTestRows(result, fold))
          .hasSize(2)
          .allMatch(row -> getTime.applyAsInt(row) == time);
      assertThat(learner.fits.get(5 + fold))
          .containsExactlyInAnyOrderElementsOf(
              IntStream.range(0, data.size())
                  .filter(row -> getTime.applyAsInt(row) < time)
                  .boxed()
                  .toList());
    }
  }

  @Test
  void aTestRowsTargetNeverReachesItsPredictionThroughTheSharedFit() {
    Instances data = Samples.sites(8, 40, 40);
    data.setClassIndex(X2);
    Comparison before =
        compare(
            new MultilayerPerceptronCSAuto(),
            createSources(data, ""),
            createConfig(2, Feature.FOLDS_ONLY));
    getTestRows(before, 0).forEach(row -> data.get(row).setClassValue(100));
    Comparison after =
        compare(
            new MultilayerPerceptronCSAuto(),
            createSources(data, ""),
            createConfig(2, Feature.FOLDS_ONLY));
    assertThat(after.summary().sharesFit()).isTrue();
    double[][] expected = before.arms().get(1).getPredictions().values();
    double[][] actual = after.arms().get(1).getPredictions().values();
    IntStream.range(0, 4).forEach(row -> assertThat(actual[row][0]).isEqualTo(expected[row][0]));
    assertThat(actual[4][0]).isGreaterThan(expected[4][0] + 10);
  }

  @ParameterizedTest
  @CsvSource({
    "20, 500, 10, true, 3",
    "20, 100, 5, true, 2",
    "60, 600, 5, true, 3",
    "60, 300, 3, false, 0",
    "30, 40, 3, false, 0"
  })
  void aLargerPrimaryGetsFewerFoldsAndNoSharedFit(
      int primaryCount, int secondaryCount, int foldCount, boolean sharesFit, int episodeCount) {
    Instances sites = Samples.sites(primaryCount, secondaryCount / 2, secondaryCount / 2);
    EvaluationData data =
        EvaluationData.fromSources(
            new MultilayerPerceptronCSAuto(), createSources(sites, "none"), SplitOptions.RANDOM);
    TaskDesign design = new TaskDesign(data, createConfig(0), true);
    assertThat(design.getFolds()).hasSize(foldCount);
    assertThat(design.usesSharedFit(Arm.CSMTL, Trial.ALL_ROWS)).isEqualTo(sharesFit);
    assertThat(design.getEpisodes()).hasSize(episodeCount);
  }

  @Test
  void theSingleTaskArmIsWekasOwnCrossValidation() throws Exception {
    Instances alone = Samples.task(0, 0, 30, 0);
    Evaluation evaluation = new Evaluation(alone);
    evaluation.crossValidateModel(new MultilayerPerceptron(), alone, 10, new Random(1));
    Comparison result =
        compare(
            new MultilayerPerceptronCS(),
            createSources(Samples.sites(30, 20), ""),
            createConfig(0, Feature.FOLDS_ONLY));
    assertThat(result.arms().get(0).summarizeMetric(1).mean())
        .isCloseTo(evaluation.SFMeanSchemeEntropy() * Math.log(2), within(1e-6));
  }

  @Test
  void theThreadCountChangesNoResult() {
    Experiment experiment =
        new Experiment(
            new MultilayerPerceptronCS(),
            createSources(Samples.sites(12, 20), ""),
            new CrossValidationConfig(3, 2, 0, List.of(Feature.BASELINES), SplitOptions.RANDOM, 4));
    Queue<Double> shares = new ConcurrentLinkedQueue<>();
    assertThat(experiment.runJobs(3, shares::add).toString())
        .isEqualTo(experiment.runJobs(1, share -> {}).toString())
        .contains("pooled", "standard MTL", "constant", "by labels");
    assertThat(shares).hasSize(experiment.getJobCount()).contains(1.0);
  }

  /** Returns an arm with one row in each fold, whose absolute errors are {@code errors} / 1e9. */
  private static ArmResult createArm(Arm arm, double... errors) {
    return new ArmResult(
        arm,
        PredictionFixtures.createPredictions(
            IntStream.range(0, errors.length).toArray(), DoubleVectors.copyScaled(errors, 1e-9)),
        1);
  }

  @Test
  void theFoldStatisticsMatchValuesWorkedByHand() {
    ArmResult transfer = createArm(Arm.CSMTL, 4, 6, 8);
    // t(0.975, 2) is 4.302653, and the deviation is 2.
    assertThat(transfer.summarizeMetric(0).high() * 1e9)
        .isCloseTo(6 + 4.302653 * 2 / Math.sqrt(3), within(1e-5));
    // The differences have mean 2 and variance 1, and 2 degrees of freedom give a closed form.
    double t = 2 / Math.sqrt(1 / 3.0 + 1 / 2.0);
    assertThat(transfer.computePValue(createArm(Arm.SINGLE, 3, 4, 5), 0))
        .isCloseTo(1 - t / Math.sqrt(2 + t * t), within(1e-9));
    assertThat(transfer.computePValue(createArm(Arm.SINGLE, 4, 6, 8), 0)).isEqualTo(1);
  }

  @Test
  void labelsSavedAreInterpolatedOnTheSquaredError() {
    Map<Integer, List<ArmResult>> points =
        Map.of(0, List.of(createArm(Arm.CSMTL, 7)), 10, List.of(createArm(Arm.CSMTL, 1)));
    Function<Double, Double> computeSaved =
        singleError ->
            new LearningCurve(
                    points,
                    30,
                    List.of(createArm(Arm.SINGLE, singleError), createArm(Arm.CSMTL, 0.5)),
                    true)
                .computeLabelsSaved();
    // 25 is halfway between 49 and 1, so 5 labels match 30.
    assertThat(Stream.of(5.0, 8.0, 0.4).map(computeSaved)).containsExactly(25.0, 30.0, 0.0);
  }

  @Test
  void anImpossibleDesignIsRefused() {
    MultilayerPerceptronCS learner = new MultilayerPerceptronCS();
    assertThatThrownBy(
            () -> new Experiment(learner, createSources(Samples.sites(9), ""), createConfig(0)))
        .hasMessageContaining("no other task");
    assertThatThrownBy(
            () -> new Experiment(learner, createSources(Samples.sites(1, 9), ""), createConfig(0)))
        .hasMessageContaining("'t0' has 1 labelled row, too few");
    assertThatThrownBy(
            () ->
                new Experiment(
                    learner,
                    createSources(Samples.sites(10, 9), ""),
                    new CrossValidationConfig(5, 1, 0, List.of(), SplitOptions.RANDOM, 9)))
        .hasMessageContaining("from 0 to 8");
  }
}
