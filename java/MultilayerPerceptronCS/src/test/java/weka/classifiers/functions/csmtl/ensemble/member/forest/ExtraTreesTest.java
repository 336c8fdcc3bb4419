package weka.classifiers.functions.csmtl.ensemble.member.forest;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Arrays;
import java.util.stream.IntStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import weka.classifiers.functions.csmtl.core.Likelihood;
import weka.classifiers.functions.csmtl.core.Limits;
import weka.classifiers.functions.csmtl.ensemble.Domains;
import weka.classifiers.functions.csmtl.ensemble.Domains.Domain;
import weka.classifiers.functions.csmtl.ensemble.data.TaskData;
import weka.classifiers.functions.csmtl.ensemble.data.TrainingSet;
import weka.classifiers.functions.csmtl.math.FloatVectors;

class ExtraTreesTest {
  @ParameterizedTest
  @ValueSource(ints = {1, 2, 3, 4, 8, 200})
  void noLeafOfATasksForestReflectsFewerThanThreeRows(int rowCount) {
    // Each row is its own class, so a leaf's largest values show which rows it reflects.
    TrainingSet data =
        Domains.encode(new Domain(3, 0, (task, x, random) -> x[0]).sample(1, rowCount));
    TaskData rows =
        data.tasks()[0].withTargets(IntStream.range(0, rowCount).asDoubleStream().toArray());
    int classes = rowCount + 2;
    Forest forest =
        ExtraTreesTrainer.fit(new Likelihood(classes), rows, 1_000_000, Limits.MIN_AVERAGED_ROWS, 0)
            .forest();
    for (int start = 0; start < forest.values().length; start += classes) {
      double[] leaf =
          FloatVectors.toDoubles(Arrays.copyOfRange(forest.values(), start, start + classes));
      double maximum = Arrays.stream(leaf).max().orElseThrow();
      assertThat(Arrays.stream(leaf).filter(value -> value > 0.99 * maximum).count())
          .isGreaterThanOrEqualTo(3);
    }
  }
}
