package weka.classifiers.functions.csmtl.ensemble.head;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import weka.classifiers.functions.csmtl.math.DoubleVectors;
import weka.classifiers.functions.csmtl.math.Gaussian;
import weka.core.Statistics;

class BayesianRegressionTest {
  @Test
  void leaveOneOutScoresEqualThoseOfARefit() {
    Random random = new Random(1);
    double[][] features = {random.doubles(8).toArray(), DoubleVectors.createFilled(8, 1)};
    double[] targets = random.doubles(8).toArray();
    double[] weights = random.doubles(8, 0.5, 3).toArray();
    Gaussian prior = Gaussian.fromVariances(new double[] {0.3, -0.2}, new double[] {2, 1});
    BayesianRegression all = new BayesianRegression(features, targets, weights, true);
    all.iterate(prior, 1);
    for (int i = 0; i < targets.length; i++) {
      double[] without = weights.clone();
      without[i] = 0;
      BayesianRegression refit = new BayesianRegression(features, targets, without, true);
      refit.iterate(prior, 1);
      assertThat(all.getLeaveOneOutScores()[i])
          .isCloseTo(refit.mean[0] * features[0][i] + refit.mean[1], within(1e-9));
    }
  }

  @Test
  void expectationPropagationMatchesNumericalIntegration() {
    double[] feature = {-1.5, -0.4, 0.2, 0.3, 1, 2};
    double[] classes = {0, 1, 0, 1, 1, 1};
    double[] weights = {1, 1, 2, 1, 3, 1};
    BayesianRegression fit =
        new BayesianRegression(new double[][] {feature}, classes, weights, false);
    Gaussian prior = Gaussian.fromVariances(new double[] {0.5}, new double[] {1});
    IntStream.range(0, 30).forEach(iteration -> fit.iterate(prior, 1));
    double evidence = 0;
    double moment = 0;
    for (double w = -8; w < 8; w += 0.01) {
      double mass = 0.01 * Math.exp(-(w - 0.5) * (w - 0.5) / 2) / Math.sqrt(2 * Math.PI);
      for (int i = 0; i < feature.length; i++) {
        mass *=
            Math.pow(
                Statistics.normalProbability((2 * classes[i] - 1) * w * feature[i]), weights[i]);
      }
      evidence += mass;
      moment += mass * w;
    }
    assertThat(fit.logEvidence).isCloseTo(Math.log(evidence), within(0.03));
    assertThat(fit.mean[0]).isCloseTo(moment / evidence, within(0.02));
  }
}
