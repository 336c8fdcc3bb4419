package weka.classifiers.functions.csmtl.ensemble.member.gp;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import weka.classifiers.functions.csmtl.ensemble.Domains;
import weka.classifiers.functions.csmtl.ensemble.Domains.Domain;
import weka.classifiers.functions.csmtl.ensemble.data.TaskData;
import weka.classifiers.functions.csmtl.ensemble.data.TrainingSet;
import weka.classifiers.functions.csmtl.ensemble.member.MemberFit;

class GaussianProcessTest {
  @Test
  void theGradientIsThatOfTheMarginalLikelihood() {
    TrainingSet data = Domains.encode(Domains.SMOOTH.sample(1, 8, 12, 12));
    MarginalLikelihoodOptimizer optimizer =
        new MarginalLikelihoodOptimizer(
            data, data.splitByTask(new double[][] {data.poolTasks().targets()}), 0);
    int[][] block = optimizer.sampleBlock();
    optimizer.addGradient(block);
    float[] gradient = optimizer.adam.gradient[0].clone();
    float[] parameters = optimizer.adam.weights[0];
    for (int p = 0; p < parameters.length; p++) {
      parameters[p] = 0.02f;
      double above = optimizer.addGradient(block);
      parameters[p] = -0.02f;
      double below = optimizer.addGradient(block);
      parameters[p] = 0;
      assertThat((double) gradient[p])
          .as("parameter %d", p)
          .isCloseTo((above - below) / 0.04, within(0.01));
    }
  }

  @Test
  void leaveOneOutPredictionsMatchARefitWithoutTheRow() {
    TrainingSet data = Domains.encode(Domains.SMOOTH.sample(1, 10, 40, 40, 40));
    GaussianProcessTrainer trainer =
        new GaussianProcessTrainer(data, InputWarp.IDENTITY, null, false, 0);
    MemberFit all = trainer.fit(data, null);
    // Task 0 is fitted under the mixture of priors, and task 2 jointly with the shared function.
    for (int task : new int[] {0, 2}) {
      TaskData[] tasks = data.tasks().clone();
      float[][] firstRow = {tasks[task].inputs()[0]};
      tasks[task] = tasks[task].skipFirst(1);
      MemberFit refit = trainer.fit(data.withTasks(Arrays.stream(tasks)), null);
      double expected =
          refit.model().predict(firstRow, refit.taskFits().apply(task).parameters(), 1)[0][0];
      assertThat(all.taskFits().apply(task).outOfFold()[0][0]).isCloseTo(expected, within(1e-5));
    }
  }

  @Test
  void relevanceDeterminationFindsTheInputsThatMatter() {
    Domain domain =
        new Domain(
            8, 0, (task, x, random) -> Math.sin(2 * x[2]) * x[5] + 0.1 * random.nextGaussian());
    TrainingSet data = Domains.encode(domain.sample(1, 200, 200));
    double[] scales =
        MarginalLikelihoodOptimizer.fit(
                data, data.splitByTask(new double[][] {data.poolTasks().targets()}), 0)
            .inputScales();
    assertThat(IntStream.range(0, 8).filter(j -> scales[j] > scales[2] / 8)).containsExactly(2, 5);
  }

  @Test
  void noCentreAveragesFewerThanThreeRows() {
    // With one-hot rows, a centre's nonzero coordinates are the rows that it averages.
    float[][] rows = new float[60][62];
    Random random = new Random(0);
    for (int i = 0; i < rows.length; i++) {
      rows[i][i] = 0.01f;
      rows[i][60] = (float) Math.pow(random.nextGaussian(), 3);
      rows[i][61] = (float) random.nextGaussian();
    }
    assertThat(List.of(KMeans.findCentres(rows, 20)))
        .hasSizeGreaterThan(5)
        .allMatch(centre -> IntStream.range(0, 60).filter(i -> centre[i] > 0).count() >= 3);
  }
}
