package weka.classifiers.functions.csmtl.ensemble;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.util.Arrays;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import weka.classifiers.functions.csmtl.core.Examples;
import weka.classifiers.functions.csmtl.core.Predictor;
import weka.classifiers.functions.csmtl.ensemble.Domains.Domain;

class UncertaintyTest {
  private static double computeCoverage(EnsembleModel model, Examples test, int task) {
    double[] intervals =
        model.predictIntervals(
            test.rows(), IntStream.range(0, test.size()).map(i -> task).toArray(), 0.9);
    return IntStream.range(0, test.size())
            .filter(
                i ->
                    intervals[4 * i + 2] <= test.targets()[i]
                        && test.targets()[i] <= intervals[4 * i + 3])
            .count()
        / (double) test.size();
  }

  @Test
  void theHalfWidthIsStudentsQuantile() {
    assertThat(new ResidualPrior.Predictive(2, 5).getHalfWidth(0.9))
        .isCloseTo(2 * 2.01505, within(1e-4));
    assertThat(new ResidualPrior.Predictive(1, 30).getHalfWidth(0.95))
        .isCloseTo(2.04227, within(1e-4));
  }

  @Test
  void intervalsCoverKnownAndUnseenTasks() {
    Domain domain =
        new Domain(
            2,
            0,
            (task, x, random) ->
                x[0] + new SplittableRandom(task).nextGaussian() + 0.3 * random.nextGaussian());
    int[] sizes = IntStream.range(0, 60).map(task -> 25).toArray();
    EnsembleModel model = EnsembleTrainer.train(domain.sample(1, Arrays.copyOf(sizes, 20)), 0, 0);
    Examples test = domain.sample(2, sizes);
    double[] coverages =
        IntStream.range(0, 60)
            .mapToDouble(
                task ->
                    computeCoverage(
                        model,
                        test.select(test.getTaskRows(task)),
                        task < 20 ? task : Predictor.UNSEEN_TASK))
            .toArray();
    assertThat(Arrays.stream(coverages, 0, 20).average().orElseThrow()).isBetween(0.86, 0.95);
    assertThat(Arrays.stream(coverages, 20, 60).average().orElseThrow()).isBetween(0.8, 0.98);
  }

  @Test
  void repeatedVisitsDoNotNarrowTheIntervalForANewSubject() {
    Examples subjects = new Domain(4, 0, (task, x, random) -> random.nextGaussian()).sample(1, 60);
    int[] groups = IntStream.range(0, 300).map(i -> i / 5).toArray();
    Examples copies = subjects.select(groups);
    Examples visits =
        copies.withReader(
            copies.shape(),
            (row, destination) -> {
              copies.rows().read(row, destination);
              destination[0] += 1e-3 * (row % 5);
            });
    Examples test = new Domain(4, 0, (task, x, random) -> random.nextGaussian()).sample(2, 500);
    assertThat(computeCoverage(EnsembleTrainer.train(visits, 0, 0), test, 0)).isLessThan(0.5);
    assertThat(computeCoverage(EnsembleTrainer.train(visits.withGroups(groups), 0, 0), test, 0))
        .isBetween(0.8, 0.96);
  }
}
