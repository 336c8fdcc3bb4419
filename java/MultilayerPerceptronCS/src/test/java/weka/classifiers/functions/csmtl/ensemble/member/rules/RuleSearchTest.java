package weka.classifiers.functions.csmtl.ensemble.member.rules;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Arrays;
import java.util.Random;
import org.junit.jupiter.api.Test;
import weka.classifiers.functions.csmtl.ensemble.Domains;
import weka.classifiers.functions.csmtl.ensemble.Domains.Domain;
import weka.classifiers.functions.csmtl.math.DoubleVectors;

class RuleSearchTest {
  @Test
  void thePlantedConjunctionIsFound() {
    Random random = new Random(0);
    int rowCount = 2000;
    double[][] inputs = new double[6][];
    Arrays.setAll(inputs, j -> random.doubles(rowCount).toArray());
    double[] gradients = new double[rowCount];
    Arrays.setAll(
        gradients,
        i -> (inputs[1][i] > 0.3 && inputs[4][i] <= 0.6 ? 3 : 0) + random.nextGaussian());
    double mean = DoubleVectors.sum(gradients) / rowCount;
    Arrays.setAll(gradients, i -> gradients[i] - mean);
    RuleSearch search = new RuleSearch(inputs, new int[rowCount], 1, 1);
    search.setDerivatives(gradients, DoubleVectors.createFilled(rowCount, 1));
    assertThat(search.findRule().rule())
        .extracting(c -> c.input() + (c.above() ? " > " : " <= ") + Math.round(100 * c.threshold()))
        .containsExactlyInAnyOrder("1 > 30", "4 <= 60");
  }

  @Test
  void randomTargetsGiveNoRule() {
    Domain noise = new Domain(6, 0, (task, x, random) -> random.nextGaussian());
    assertThat(RuleTrainer.train(Domains.encode(noise.sample(1, 300, 300))).rules()).isEmpty();
  }
}
