package weka.classifiers.functions.csmtl.ensemble.member.mlp;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import weka.classifiers.functions.csmtl.ensemble.Domains;
import weka.classifiers.functions.csmtl.ensemble.Domains.Domain;
import weka.classifiers.functions.csmtl.ensemble.data.TaskData;
import weka.classifiers.functions.csmtl.ensemble.data.TrainingSet;
import weka.classifiers.functions.csmtl.ensemble.head.LinearHead;
import weka.classifiers.functions.csmtl.ensemble.member.TaskFitOptions;
import weka.classifiers.functions.csmtl.math.Adam;

class MlpTrainerTest {
  private static final float STEP = 1e-4f;

  @ParameterizedTest
  @EnumSource(Activation.class)
  void theGradientIsThatOfTheLoss(Activation activation) {
    for (Domain domain : List.of(Domains.SMOOTH, Domains.CLAUSES, Domains.createSectors(3))) {
      TrainingSet data = Domains.encode(domain.sample(1, 7, 12));
      MlpConfig config = new MlpConfig(new int[] {6, 5}, activation, 0, 0, 0, 0, 5, 0.05);
      MlpTrainer trainer = new MlpTrainer(data, config, 1);
      trainer.train();
      trainer.batch.drawNext();
      trainer.backpropagate();
      for (Adam layer :
          Stream.of(trainer.layers, trainer.taskOffsets).flatMap(Arrays::stream).toList()) {
        for (int unit = 0; unit < layer.weights.length; unit++) {
          float[] weights = layer.weights[unit];
          for (int j = 0; j < weights.length; j++) {
            float weight = weights[j];
            weights[j] = weight + STEP;
            double above = computeMeanLoss(data, trainer.getResult());
            weights[j] = weight - STEP;
            double below = computeMeanLoss(data, trainer.getResult());
            double distance = (double) (weight + STEP) - weights[j];
            weights[j] = weight;
            assertThat((double) layer.gradient[unit][j])
                .isCloseTo((above - below) / distance, within(1e-5));
          }
        }
      }
    }
  }

  private static double computeMeanLoss(TrainingSet data, MlpTrainer.Result result) {
    double sum = 0;
    for (int t = 0; t < data.tasks().length; t++) {
      for (double outcome :
          new LinearHead(result.heads()[t])
              .computeOutcomes(data.likelihood(), result.featureMap(), data.tasks()[t])) {
        sum += data.likelihood().isNumeric() ? outcome * outcome / 2 : -Math.log(outcome);
      }
    }
    return sum / data.size();
  }

  @Test
  void batchesHoldEachRowOnceAPassUnderItsOwnTask() {
    TrainingSet data = Domains.encode(Domains.SMOOTH.sample(1, 3, 100, 89));
    Minibatch batch = new Minibatch(data, new Random(0));
    List<float[]> drawn = new ArrayList<>();
    for (int step = 0; step < 2 * data.size() / batch.size(); step++) {
      batch.drawNext();
      assertThat(batch.starts[batch.taskCount]).isEqualTo(batch.size());
      for (int s = 0; s < batch.taskCount; s++) {
        List<float[]> rows =
            Arrays.asList(batch.inputs).subList(batch.starts[s], batch.starts[s + 1]);
        assertThat(rows).isSubsetOf(data.tasks()[batch.tasks[s]].inputs());
        drawn.addAll(rows);
      }
    }
    assertThat(drawn.stream().collect(Collectors.groupingBy(row -> row, Collectors.counting())))
        .hasSize(192)
        .allSatisfy((row, count) -> assertThat(count).isEqualTo(2));
  }

  @Test
  void gradientHeadsAdaptToANewTask() {
    Domain rotated =
        new Domain(
            2,
            6,
            (task, x, random) -> Domains.createSectors(6).rule().target(15 * task - 30, x, random));
    TrainingSet all = Domains.encode(rotated.sample(1, 100, 300, 300));
    TrainingSet others = all.withTasks(Arrays.stream(all.tasks()).skip(1));
    MlpConfig config = MlpConfig.getCandidates(others).get(4);
    MlpTrainer.Result network = new MlpTrainer(others, config, 0).train();
    GradientHeadModel model =
        new GradientHeadModel(
            all.likelihood(), network.featureMap(), network.getMeanHead(), config.taskRidge());
    TaskData fold = all.tasks()[0].selectFold(0);
    double[] losses = new double[2];
    for (int i = 0; i < 2; i++) {
      LinearHead head =
          (LinearHead)
              model
                  .fitTask(all.tasks()[0].selectFirst(100 * i), new TaskFitOptions(0, 0, 1))
                  .parameters();
      losses[i] =
          all.likelihood()
              .computeLoss(
                  head.computeOutcomes(all.likelihood(), model.featureMap(), fold), fold.weights());
    }
    assertThat(losses[1]).isLessThan(losses[0] / 2);
  }
}
