package weka.classifiers.functions.csmtl.ensemble;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;
import static weka.classifiers.functions.csmtl.ensemble.Domains.CLAUSES;
import static weka.classifiers.functions.csmtl.ensemble.Domains.SMOOTH;

import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CancellationException;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import weka.classifiers.functions.csmtl.core.Examples;
import weka.classifiers.functions.csmtl.core.InputException;
import weka.classifiers.functions.csmtl.core.Predictor;
import weka.classifiers.functions.csmtl.ensemble.Domains.Domain;
import weka.classifiers.functions.csmtl.ensemble.member.mlp.StandardMtl;
import weka.classifiers.functions.csmtl.math.DoubleVectors;
import weka.classifiers.functions.csmtl.math.IntArrays;
import weka.classifiers.functions.csmtl.math.SpecialFunctions;

class EnsembleTrainerTest {
  private static final Domain PARITY =
      new Domain(new int[] {2, 2, 2}, 2, (task, x, random) -> (x[0] + x[1] + x[2]) % 2);

  @Test
  void threadsChangeNoBitAndTheSeedDoes() {
    Examples examples = CLAUSES.sample(1, 12, 40, 40, 40, 40);
    double[] one = trainAndPredict(examples, 7, 1);
    assertThat(trainAndPredict(examples, 7, 3)).isEqualTo(one);
    assertThat(trainAndPredict(examples, 8, 3)).isNotEqualTo(one);
  }

  @Test
  void wholeWeightsAreRepeatsInAnyOrder() {
    for (Domain domain : List.of(SMOOTH, PARITY)) {
      Examples examples = domain.sample(1, 20, 20);
      double[] weights = IntStream.range(0, 40).mapToDouble(i -> i % 4).toArray();
      int[] repeats =
          IntStream.range(0, 40).flatMap(i -> IntStream.range(0, i % 4).map(copy -> i)).toArray();
      IntArrays.shuffle(repeats, new Random(0));
      assertThat(
              Domains.predict(
                  EnsembleTrainer.train(examples.withWeights(weights), 0, 1), examples, 0))
          .isEqualTo(
              Domains.predict(EnsembleTrainer.train(examples.select(repeats), 0, 1), examples, 0));
    }
  }

  @Test
  void repeatsOfFewPossibleRowsCountAsObservations() {
    Examples examples = PARITY.sample(1, 200);
    assertThat(PARITY.computeError(EnsembleTrainer.train(examples, 0, 0), 0)).isZero();
    assertThat(
            PARITY.computeError(
                EnsembleTrainer.train(
                    examples.withWeights(DoubleVectors.createFilled(200, 0.005)), 0, 0),
                0))
        .isZero();
  }

  @Test
  void copiesOfRowsAddNoConfidence() {
    Examples examples = SMOOTH.sample(1, 30);
    assertThat(trainAndPredict(examples.withWeights(DoubleVectors.createFilled(30, 8)), 0, 1))
        .isEqualTo(trainAndPredict(examples, 0, 1));
  }

  @Test
  void aRowIsPredictedAlikeAloneInABatchAndAfterSaving() {
    Examples examples = Domains.createSectors(3).sample(1, 20, 300);
    EnsembleModel model = EnsembleTrainer.train(examples, 0, 0);
    double[] all = model.predict(examples.rows(), examples.tasks());
    for (int i = 0; i < examples.size(); i += 13) {
      assertThat(Domains.predict(model, examples.select(new int[] {i}), examples.tasks()[i]))
          .isEqualTo(Arrays.copyOfRange(all, 3 * i, 3 * i + 3));
    }
    assertThat(
            EnsembleModel.read(model.toModelNode(), examples.shape())
                .predict(examples.rows(), examples.tasks()))
        .isEqualTo(all);
  }

  @Test
  void aColumnOfManyCategoriesIsUsedAndAnIdentifierIsNot() {
    Domain domain =
        new Domain(
            new int[] {300, 5000, 0}, 0, (task, x, random) -> 2 * Math.sin(x[0] * x[0]) + x[2]);
    Examples examples = domain.sample(1, 3000);
    assertThat(Domains.encode(examples).getWidth()).isLessThan(50);
    // Without the first column the error would be 2.
    assertThat(domain.computeError(EnsembleTrainer.train(examples, 0, 0), 0)).isLessThan(0.3);
  }

  @Test
  void aCommonCategoryDoesNotGiveItsRowsTargetsAway() {
    Domain domain =
        new Domain(
            new int[] {150, 0},
            0,
            (task, x, random) -> {
              x[0] = random.nextInt(10) == 0 ? x[0] : 0;
              return x[1] + 0.5 * random.nextGaussian();
            });
    // The noise alone makes an error of 0.25.
    assertThat(domain.trainAndEvaluate(1, 600)).isLessThan(0.3);
  }

  @Test
  void wideInputsAreProjected() {
    Domain domain =
        new Domain(
            600,
            0,
            (task, x, random) -> {
              double hidden = random.nextGaussian();
              Arrays.setAll(x, j -> x[j] + hidden * Math.sin(j));
              return hidden;
            });
    EnsembleModel model = EnsembleTrainer.train(domain.sample(1, 40), 0, 0);
    assertThat(model.describe(0)).contains("principal components");
    assertThat(domain.computeError(model, 0)).isLessThan(0.05);
  }

  @Test
  void anOutlierAndMissingValuesLeaveAColumnUsable() {
    Domain domain =
        new Domain(
            2,
            2,
            (task, x, random) -> {
              double target = x[0] > 0 ? 1 : 0;
              double chance = random.nextDouble();
              x[0] = chance < 0.005 ? 1e30 : chance < 0.2 && target == 1 ? Double.NaN : x[0];
              return target;
            });
    assertThat(domain.trainAndEvaluate(3, 300)).isLessThan(0.03);
  }

  @Test
  void aConstantTargetIsPredictedExactly() {
    assertThat(new Domain(2, 0, (task, x, random) -> 0.1).trainAndEvaluate(1, 9, 9)).isZero();
  }

  @Test
  void degenerateProblemsGiveFinitePredictions() {
    double[] magnitudes = {0, 1e-310, 1e-150, 1, 1, 1e150, 4e307, Double.NaN};
    for (int seed = 0; seed < 80; seed++) {
      Random generator = new Random(seed * 7919L);
      int classes = new int[] {0, 0, 1, 2, 2, 5}[generator.nextInt(6)];
      int[] levels =
          generator
              .ints(generator.nextInt(5), 0, 5)
              .map(kind -> new int[] {0, 0, 1, 3, 500}[kind])
              .toArray();
      double[] sizes =
          generator.ints(10, 0, magnitudes.length).mapToDouble(i -> magnitudes[i]).toArray();
      Domain domain =
          new Domain(
              levels,
              classes,
              (task, x, random) -> {
                Arrays.setAll(
                    x, j -> levels[j] > 0 ? x[j] : SpecialFunctions.clamp(x[j], -4, 4) * sizes[j]);
                double size = Double.isNaN(sizes[5 + task]) ? 1 : sizes[5 + task];
                return classes == 0
                    ? size * (4 * random.nextDouble() - 1)
                    : random.nextInt(1 + (classes - 1) * (task % 2));
              });
      int[] rows =
          generator
              .ints(1 + generator.nextInt(5), 0, 5)
              .map(i -> new int[] {0, 1, 2, 5, 30}[i])
              .toArray();
      rows[generator.nextInt(rows.length)]++;
      Examples plain = domain.sample(seed, rows);
      double power = new double[] {0, 0, 1, 100}[generator.nextInt(4)];
      Examples examples =
          plain.withWeights(
              generator.doubles(plain.size(), 0.01, 20).map(w -> Math.pow(w, power)).toArray());
      EnsembleModel model =
          EnsembleTrainer.train(examples, seed, 1)
              .withTask(domain.sample(-seed, 1 + seed % 7), seed, 1);
      assertThat(Arrays.stream(model.computeRelatedness(0)))
          .as("seed %d", seed)
          .allMatch(r -> Math.abs(r) <= 1);
      assertValidPredictions(model, domain.sample(seed + 1, 10), seed);
      assertValidPredictions(StandardMtl.train(examples, seed, 1), examples, seed);
    }
  }

  private static void assertValidPredictions(Predictor model, Examples rows, int seed) {
    for (int task = Predictor.UNSEEN_TASK; task < model.shape().tasks(); task++) {
      double[] predicted = Domains.predict(model, rows, task);
      assertThat(Arrays.stream(predicted)).as("seed %d", seed).allMatch(Double::isFinite);
      if (!model.shape().isNumeric()) {
        assertThat(Arrays.stream(predicted)).as("seed %d", seed).allMatch(p -> p >= 0 && p <= 1);
        assertThat(DoubleVectors.sum(predicted))
            .as("seed %d", seed)
            .isCloseTo(rows.size(), within(1e-9));
      }
    }
  }

  @Test
  void rowsOfNoWeightAreRefused() {
    assertThatThrownBy(
            () -> EnsembleTrainer.train(SMOOTH.sample(1, 5).withWeights(new double[5]), 0, 1))
        .isInstanceOf(InputException.class)
        .hasMessageContaining("weight");
  }

  @Test
  void aModelTooLargeForTheHeapIsRefused() {
    int[] sizes = IntStream.range(0, 10_000).map(task -> 1).toArray();
    assertThatThrownBy(
            () -> EnsembleTrainer.train(Domains.createSectors(1000).sample(1, sizes), 0, 1))
        .isInstanceOf(InputException.class)
        .hasMessageContaining("memory");
  }

  @Test
  void anInterruptStopsTraining() {
    Examples examples = SMOOTH.sample(1, 50, 50);
    Thread.currentThread().interrupt();
    try {
      assertThatThrownBy(() -> EnsembleTrainer.train(examples, 0, 1))
          .isInstanceOf(CancellationException.class);
    } finally {
      Thread.interrupted();
    }
  }

  private static double[] trainAndPredict(Examples examples, long seed, int threads) {
    return EnsembleTrainer.train(examples, seed, threads)
        .predict(examples.rows(), examples.tasks());
  }
}
