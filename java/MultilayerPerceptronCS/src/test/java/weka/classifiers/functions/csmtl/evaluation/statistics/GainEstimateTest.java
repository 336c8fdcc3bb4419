package weka.classifiers.functions.csmtl.evaluation.statistics;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static weka.classifiers.functions.csmtl.evaluation.statistics.PredictionFixtures.createPredictions;

import java.util.Random;
import java.util.function.DoubleUnaryOperator;
import java.util.stream.DoubleStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class GainEstimateTest {
  /**
   * Returns the prior from five tasks that transfer helped, and that correlate at 0.7 zero-shot.
   */
  private static DoubleUnaryOperator createHelpedPrior(Correlation zeroShot) {
    return GainPrior.createPrior(
        DoubleStream.of(-0.9, -0.7, -0.8, -0.6, -1.0)
            .mapToObj(ratio -> new GainPrior.TaskEvidence(ratio, new Correlation(0.7, 200)))
            .toList(),
        zeroShot);
  }

  @Test
  void theJackknifeMatchesValuesWorkedByHandAndIgnoresRepeatedRows() {
    int[] subjects = {0, 1};
    LossRatio ratio =
        LossRatio.compareLosses(
            createPredictions(subjects, 1, 2), createPredictions(subjects, 2, 2));
    assertThat(ratio.logRatio()).isCloseTo(Math.log(5.0 / 8), within(1e-3));
    // The two leave-one-out log ratios are 0 and log(1/4), and the floor is 1/2.
    assertThat(ratio.standardError()).isCloseTo(Math.hypot(Math.log(4) / 2, 0.5), within(1e-3));
    int[] repeated = {0, 1, 0, 1};
    assertThat(
            LossRatio.compareLosses(
                createPredictions(repeated, 1, 2, 1, 2), createPredictions(repeated, 2, 2, 2, 2)))
        .isEqualTo(ratio);
  }

  @Test
  void manySubjectsOverruleThePrior() {
    GainEstimate gain =
        GainEstimate.computePosterior(
            new LossRatio(Math.log(1.2), 0.01, 1_000_000), createHelpedPrior(Correlation.UNKNOWN));
    assertThat(gain.estimate()).isCloseTo(-0.2, within(1e-3));
    assertThat(gain.low()).isCloseTo(1 - 1.2 * Math.exp(1.645 * 0.01), within(1e-3));
    assertThat(gain.isNegative()).isTrue();
  }

  @Test
  void secondaryTasksDecideWeakEvidenceOnlyForAPrimaryLikeThem() {
    LossRatio weak = new LossRatio(-0.4, 0.45, 20);
    assertThat(GainEstimate.computePosterior(weak, GainPrior.VAGUE).isPositive()).isFalse();
    assertThat(
            Stream.of(new Correlation(0.7, 20), new Correlation(0, 20), Correlation.UNKNOWN)
                .map(zeroShot -> GainEstimate.computePosterior(weak, createHelpedPrior(zeroShot)))
                .map(GainEstimate::isPositive))
        .containsExactly(true, false, false);
  }

  @Test
  void aTenfoldGainCountsThoughOneRowInflatesItsError() {
    LossRatio tenfold = new LossRatio(Math.log(0.1), 0.9, 15);
    assertThat(GainEstimate.computePosterior(tenfold, GainPrior.VAGUE).isPositive()).isTrue();
  }

  @Test
  void preciseRowsOverruleSecondaryTasksInAConflict() {
    GainEstimate gain =
        GainEstimate.computePosterior(
            new LossRatio(0.1, 0.1, 40), createHelpedPrior(new Correlation(0.7, 40)));
    assertThat(gain.low()).isNegative();
    assertThat(gain.estimate()).as("the prior's gain is 0.55").isLessThan(0.15);
  }

  @Test
  void theIntervalCoversTheGainsOfItsOwnModel() {
    Random random = new Random(0);
    DoubleUnaryOperator normalPrior = x -> Math.exp(-Math.pow((x + 0.5) / 0.3, 2) / 2);
    int coveredCount = 0;
    for (int trial = 0; trial < 400; trial++) {
      double mean = -0.5 + 0.3 * random.nextGaussian();
      double observed = mean + Math.hypot(0.2, Math.hypot(0.7, 1.2 * mean) / 4) * drawT4(random);
      double actual = mean + Math.hypot(0.15, 0.9 * mean) / 4 * drawT4(random);
      GainEstimate gain =
          GainEstimate.computePosterior(new LossRatio(observed, 0.2, 16), normalPrior);
      coveredCount += gain.low() < -Math.expm1(actual) && -Math.expm1(actual) < gain.high() ? 1 : 0;
    }
    assertThat(coveredCount).isBetween(345, 375);
  }

  private static double drawT4(Random random) {
    double chiSquared = 2 * (random.nextExponential() + random.nextExponential());
    return random.nextGaussian() / Math.sqrt(chiSquared / 4);
  }

  @Test
  void perfectPredictionsGiveAnIntervalAroundZero() {
    PredictionSet perfect = createPredictions(new int[] {0, 1, 2, 3}, 0, 0, 0, 0);
    GainEstimate gain =
        GainEstimate.computePosterior(LossRatio.compareLosses(perfect, perfect), GainPrior.VAGUE);
    assertThat(gain.probability()).isCloseTo(0.5, within(1e-6));
    assertThat(gain.high()).isGreaterThan(0.2);
  }

  @Test
  void wilsonsIntervalMatchesItsClosedFormAtZero() {
    assertThat(new SummaryStatistics(0, 0, 0, 0).withWilsonInterval(20).high())
        .isCloseTo(3.8416 / 23.8416, within(1e-9));
  }
}
