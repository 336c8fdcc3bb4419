package weka.classifiers.functions.csmtl.ensemble.head;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static org.assertj.core.api.Assertions.withinPercentage;

import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import weka.classifiers.functions.csmtl.ensemble.EnsembleConfig;
import weka.classifiers.functions.csmtl.math.DoubleVectors;

class HierarchicalPriorTest {
  private static final double[] MEAN = {1.5, -1, 0.3};
  private static final double[] DEVIATIONS = {0.8, 0.3, 0.5};
  private static final double NOISE_DEVIATION = 0.4;

  /** A task whose weights, with the bias last, are drawn around {@code sign} times the mean. */
  private static BayesianRegression sampleTask(Random random, int rowCount, double sign) {
    double[][] features = {
      random.doubles(rowCount, -2, 2).toArray(),
      random.doubles(rowCount, -2, 2).toArray(),
      DoubleVectors.createFilled(rowCount, 1)
    };
    double[] weights = new double[3];
    Arrays.setAll(weights, j -> sign * MEAN[j] + DEVIATIONS[j] * random.nextGaussian());
    double[] targets = new double[rowCount];
    Arrays.setAll(targets, i -> NOISE_DEVIATION * random.nextGaussian());
    DoubleVectors.addCombination(features, weights, 3, targets);
    return new BayesianRegression(features, targets, DoubleVectors.createFilled(rowCount, 1), true);
  }

  private static HierarchicalPriorEstimator estimate(int firstTask, int endTask) {
    BayesianRegression[] tasks =
        IntStream.range(firstTask, endTask)
            .mapToObj(t -> sampleTask(new Random(t * 7919L), 30, 1))
            .toArray(BayesianRegression[]::new);
    return new HierarchicalPriorEstimator(tasks, 3, 1, EnsembleConfig.DEFAULT);
  }

  @Test
  void theGeneratingMeanAndVariancesAreRecovered() {
    HeadHyperparameters estimated = estimate(0, 600).getHyperparameters();
    assertThat(estimated.mean()).containsExactly(MEAN, within(0.1));
    for (int j = 0; j < 3; j++) {
      assertThat(Math.sqrt(estimated.taskVariances()[j]))
          .isCloseTo(DEVIATIONS[j], withinPercentage(10));
      assertThat(estimated.meanCovariance()[j][j])
          .isCloseTo(DEVIATIONS[j] * DEVIATIONS[j] / 600, withinPercentage(25));
    }
    assertThat(Math.sqrt(estimated.noiseVariance()))
        .isCloseTo(NOISE_DEVIATION, withinPercentage(3));
  }

  @Test
  void leavingATaskOutMatchesARefitWithoutIt() {
    HierarchicalPriorEstimator all = estimate(0, 25);
    HeadHyperparameters leftOut = all.getHyperparametersWithout(0);
    HeadHyperparameters refit = estimate(1, 25).getHyperparameters();
    assertThat(leftOut.mean()).containsExactly(refit.mean(), within(0.003));
    assertThat(
            IntStream.range(0, 3)
                .mapToDouble(j -> Math.abs(all.getHyperparameters().mean()[j] - refit.mean()[j]))
                .max()
                .orElseThrow())
        .isGreaterThan(0.015);
    for (int j = 0; j < 3; j++) {
      assertThat(leftOut.taskCovariance()[j])
          .containsExactly(refit.taskCovariance()[j], within(0.003));
    }
  }

  @Test
  void aOneComponentMixtureIsThePlainPosterior() {
    HeadHyperparameters hyperparameters = estimate(0, 25).getHyperparameters();
    List<PriorComponent> components = PriorComponent.DEFAULTS.subList(0, 1);
    MixturePrior mixture =
        MixturePrior.fit(sampleTask(new Random(1), 12, 1), hyperparameters, components);
    BayesianRegression plain = sampleTask(new Random(1), 12, 1);
    IntStream.range(0, 30)
        .forEach(
            i ->
                plain.iterate(
                    hyperparameters.createPrior(components.get(0)),
                    hyperparameters.noiseVariance()));
    assertThat(mixture.getWeights(new double[1])).containsExactly(plain.mean, within(1e-3));
    assertThat(mixture.getLeaveOneOutScores(new double[1]))
        .containsExactly(plain.getLeaveOneOutScores(), within(1e-3));
  }

  @Test
  void theComponentCountsMatchThePlantedNumbersOfSimilarAndOpposedTasks() {
    HeadHyperparameters hyperparameters = estimate(0, 100).getHyperparameters();
    List<PriorComponent> components =
        List.of(new PriorComponent(1, 0, 1, 0, 0), new PriorComponent(-1, 0, 1, 0, 0));
    Random random = new Random(2);
    MixturePrior[] tasks =
        IntStream.range(0, 40)
            .mapToObj(
                t ->
                    MixturePrior.fit(
                        sampleTask(random, 30, t < 30 ? 1 : -1), hyperparameters, components))
            .toArray(MixturePrior[]::new);
    assertThat(MixturePrior.estimateComponentCounts(tasks))
        .containsExactly(new double[] {30, 10}, within(0.5));
  }
}
