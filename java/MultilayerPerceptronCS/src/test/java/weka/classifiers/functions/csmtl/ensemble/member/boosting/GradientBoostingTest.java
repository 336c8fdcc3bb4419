package weka.classifiers.functions.csmtl.ensemble.member.boosting;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import weka.classifiers.functions.csmtl.ensemble.Domains;
import weka.classifiers.functions.csmtl.ensemble.Domains.Domain;
import weka.classifiers.functions.csmtl.ensemble.data.TrainingSet;

class GradientBoostingTest {
  private static GradientBoostingTrainer.Result train(TrainingSet data) {
    return new GradientBoostingTrainer(
            data,
            BinnedInputs.fit(data.getRowInputs(), 64),
            IntStream.range(0, data.size()).toArray(),
            0)
        .train(150, false);
  }

  @Test
  void theTreesLearnTheSharedStepAndNotTheTasksLevels() {
    // A task's level is correlated with input 1, which has no effect within a task.
    Domain domain =
        new Domain(
            2,
            0,
            (task, x, random) -> {
              x[1] += task;
              return (x[0] > 0 ? 2 : 0) + 1.5 * task;
            });
    TrainingSet data = Domains.encode(domain.sample(1, 200, 200, 200));
    double[] scores =
        train(data).trees().transform(new float[][] {{-1, 0}, {1, 0}, {1, -1}, {1, 1}})[0];
    // The tasks' slopes absorb a common factor, so the step is the unit.
    double step = scores[1] - scores[0];
    assertThat(step * data.scaler().standardDeviation()).isBetween(1.0, 2.1);
    assertThat((scores[3] - scores[2]) / step).isCloseTo(0, within(0.08));
  }

  @Test
  void theStoredTreesReproduceTheTrainingScoresAndNoLeafValueReflectsFewerThanThreeRows() {
    TrainingSet data = Domains.encode(Domains.SMOOTH.sample(1, 100, 200));
    GradientBoostingTrainer.Result result = train(data);
    ObliviousTrees trees = result.trees();
    assertThat(trees.transform(data.getRowInputs())[0])
        .containsExactly(result.scores()[0], within(1e-9));
    int[] counts = new int[trees.values().length];
    for (int tree = 0; tree < trees.getTreeCount(); tree++) {
      for (float[] row : data.getRowInputs()) {
        int leaf = 0;
        for (int level = 0; level < trees.depth(); level++) {
          int test = tree * trees.depth() + level;
          leaf |= row[trees.inputs()[test]] > trees.thresholds()[test] ? 1 << level : 0;
        }
        counts[(tree << trees.depth()) + leaf]++;
      }
    }
    assertThat(counts).contains(1, 2);
    assertThat(IntStream.range(0, counts.length).filter(leaf -> trees.values()[leaf] != 0))
        .allMatch(leaf -> counts[leaf] >= 3);
  }
}
