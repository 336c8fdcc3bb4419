package weka.classifiers.functions.csmtl.ensemble;

import static org.assertj.core.api.Assertions.assertThat;
import static weka.classifiers.functions.csmtl.ensemble.Domains.CLAUSES;
import static weka.classifiers.functions.csmtl.ensemble.Domains.SMOOTH;

import java.util.Arrays;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import weka.classifiers.functions.csmtl.core.Examples;
import weka.classifiers.functions.csmtl.core.Predictor;
import weka.classifiers.functions.csmtl.ensemble.Domains.Domain;
import weka.classifiers.functions.csmtl.ensemble.member.mlp.StandardMtl;
import weka.classifiers.functions.csmtl.math.DoubleVectors;

class TransferTest {
  @Test
  void sharedClausesAreLearnedAlmostExactly() {
    assertThat(CLAUSES.trainAndEvaluate(1, 30, 150, 150, 150, 150)).isLessThan(0.04);
    assertThat(CLAUSES.trainAndEvaluate(1, 30)).isGreaterThan(0.15);
  }

  @Test
  void sharedCurvesCutTheErrorOfARegression() {
    assertThat(SMOOTH.trainAndEvaluate(1, 15, 100, 100, 100, 100))
        .isLessThan(SMOOTH.trainAndEvaluate(1, 15) / 5);
  }

  @Test
  void sharedCurvesAreFoundAmongManyUselessInputs() {
    Domain domain = new Domain(300, 0, SMOOTH.rule());
    assertThat(domain.trainAndEvaluate(1, 15, 150, 150, 150, 150))
        .isLessThan(domain.trainAndEvaluate(1, 15) / 5);
  }

  @Test
  void aWeakEffectOfEveryInputIsFound() {
    Domain domain = new Domain(200, 2, (task, x, random) -> DoubleVectors.sum(x) > 0 ? 1 : 0);
    assertThat(domain.trainAndEvaluate(1, 15, 200, 200)).isLessThan(0.3);
  }

  @Test
  void opposedTasksHelp() {
    Domain domain =
        new Domain(10, 2, (task, x, random) -> x[0] + x[1] - x[2] > 0 == (task == 0) ? 1 : 0);
    assertThat(domain.trainAndEvaluate(1, 12, 150, 150)).isLessThan(0.06);
  }

  @Test
  void noiseIsSetAside() {
    Domain domain =
        new Domain(
            8,
            2,
            (task, x, random) -> (task == 0 ? x[0] + x[1] : random.nextGaussian()) > 0 ? 1 : 0);
    double excessError = 0;
    for (int seed = 1; seed <= 3; seed++) {
      EnsembleModel model = EnsembleTrainer.train(domain.sample(seed, 30, 150, 150, 150), 0, 0);
      assertThat(model.describe(0)).contains("looked like noise");
      excessError += (domain.computeError(model, 0) - domain.trainAndEvaluate(seed, 30)) / 3;
    }
    assertThat(excessError).isLessThan(0.02);
  }

  @Test
  void unrelatedTasksOnOtherScalesDoNoHarm() {
    Domain domain =
        new Domain(
            5,
            0,
            (task, x, random) ->
                Math.pow(100, task) * (task + x[task] + 0.3 * random.nextGaussian()));
    assertThat(domain.trainAndEvaluate(1, 30, 100, 100, 100))
        .isLessThan(1.15 * domain.trainAndEvaluate(1, 30));
  }

  @Test
  void relatednessTellsAlikeFromOpposedFromNoise() {
    double[] signs = {1, 1, -1, 0};
    Domain domain =
        new Domain(
            4, 0, (task, x, random) -> signs[task] * (x[0] - x[1]) + 0.5 * random.nextGaussian());
    double ofNoise = 0;
    // In one draw in ten, noise follows the inputs by chance.
    for (int seed = 0; seed < 6; seed++) {
      double[] related =
          EnsembleTrainer.train(domain.sample(seed, 30, 100, 100, 100), 0, 0).computeRelatedness(0);
      assertThat(related[0]).isEqualTo(1);
      assertThat(related[1]).isGreaterThan(0.9);
      assertThat(related[2]).isLessThan(-0.9);
      ofNoise += Math.abs(related[3]) / 6;
    }
    assertThat(ofNoise).isLessThan(0.1);
  }

  @Test
  void anAddedTaskIsAsGoodAsAJointOneAndChangesNoOther() {
    Examples all = SMOOTH.sample(1, 15, 100, 100, 100, 100);
    EnsembleModel old = EnsembleTrainer.train(selectSecondaries(all), 0, 0);
    EnsembleModel extended = old.withTask(all.select(all.getTaskRows(0)), 0, 0);
    assertThat(extended.shape().tasks()).isEqualTo(5);
    assertThat(SMOOTH.computeError(extended, 4))
        .isLessThan(1.5 * SMOOTH.computeError(EnsembleTrainer.train(all, 0, 0), 0));
    for (int task = Predictor.UNSEEN_TASK; task < 4; task++) {
      assertThat(Domains.predict(extended, all, task)).isEqualTo(Domains.predict(old, all, task));
    }
  }

  @Test
  void severalClassesTransfer() {
    Domain domain = Domains.createSectors(5);
    assertThat(domain.trainAndEvaluate(1, 15, 150, 150))
        .isLessThan(domain.trainAndEvaluate(1, 15) / 2);
  }

  @Test
  void anUnseenTaskGetsWhatTheOthersShare() {
    Domain domain =
        new Domain(
            3,
            0,
            (task, x, random) -> 10 + 2 * x[0] + 0.1 * task * x[1] + 0.1 * random.nextGaussian());
    Examples examples = domain.sample(1, 40, 40, 40);
    assertThat(domain.computeError(EnsembleTrainer.train(examples, 0, 0), Predictor.UNSEEN_TASK))
        .isLessThan(0.1);
    assertThat(domain.computeError(StandardMtl.train(examples, 0, 0), Predictor.UNSEEN_TASK))
        .isLessThan(0.3);
  }

  @Test
  void theBaselineTransfersToo() {
    assertThat(SMOOTH.computeError(StandardMtl.train(SMOOTH.sample(1, 30, 150, 150, 150), 0, 0), 0))
        .isLessThan(0.7 * SMOOTH.computeError(StandardMtl.train(SMOOTH.sample(1, 30), 0, 0), 0));
  }

  private static Examples selectSecondaries(Examples all) {
    Examples rest =
        all.select(IntStream.range(0, all.size()).filter(i -> all.tasks()[i] > 0).toArray());
    return new Examples(
        all.shape().withTasks(all.shape().tasks() - 1),
        rest.rows(),
        rest.targets(),
        rest.weights(),
        Arrays.stream(rest.tasks()).map(task -> task - 1).toArray());
  }
}
