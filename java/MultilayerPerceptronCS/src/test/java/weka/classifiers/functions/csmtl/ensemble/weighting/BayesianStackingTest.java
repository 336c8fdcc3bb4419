package weka.classifiers.functions.csmtl.ensemble.weighting;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import weka.classifiers.functions.csmtl.core.Likelihood;
import weka.classifiers.functions.csmtl.ensemble.EnsembleConfig;
import weka.classifiers.functions.csmtl.math.DoubleVectors;

class BayesianStackingTest {
  private static final Likelihood GAUSSIAN = new Likelihood(0);

  private static ErrorMoments sampleIndependentErrors(int rowCount, double... deviations) {
    Random random = new Random(0);
    List<HeldOutPredictions> members = new ArrayList<>();
    for (double deviation : deviations) {
      HeldOutPredictions member = new HeldOutPredictions(rowCount);
      Arrays.setAll(member.outcomes(), i -> deviation * random.nextGaussian());
      members.add(member);
    }
    return ErrorMoments.compute(GAUSSIAN, members, DoubleVectors.createFilled(rowCount, 1));
  }

  private static BayesianStacking createStacking(double... priorWeights) {
    return BayesianStacking.create(priorWeights, EnsembleConfig.DEFAULT);
  }

  @Test
  void independentErrorsGetInverseVarianceWeights() {
    assertThat(
            createStacking(1, 1, 1)
                .estimateWeights(sampleIndependentErrors(5000, 1, Math.sqrt(2), 2)))
        .containsExactly(new double[] {4 / 7.0, 2 / 7.0, 1 / 7.0}, within(0.02));
  }

  @Test
  void otherTasksDecideForASmallTaskButNotForALargeOne() {
    BayesianStacking stacking =
        createStacking(1, 1).withOthers(sampleIndependentErrors(5000, 1, 2));
    assertThat(stacking.estimateWeights(sampleIndependentErrors(3, 2, 1))[0])
        .isCloseTo(0.8, within(0.04));
    assertThat(stacking.estimateWeights(sampleIndependentErrors(5000, 2, 1))[0])
        .isCloseTo(0.2, within(0.04));
  }

  @Test
  void withoutEvidenceTheWeightsAreThePriorWeights() {
    for (ErrorMoments moments :
        List.of(sampleIndependentErrors(0, 1, 1, 1), sampleIndependentErrors(50, 0, 0, 0))) {
      assertThat(createStacking(1, 3, 4).estimateWeights(moments))
          .containsExactly(new double[] {0.125, 0.375, 0.5}, within(1e-9));
    }
  }

  @Test
  void anExactMemberGetsAllTheWeight() {
    assertThat(createStacking(2, 0.3, 2).estimateWeights(sampleIndependentErrors(100, 1, 0, 1e6)))
        .containsExactly(0, 1, 0);
  }

  @Test
  void theMomentOfOneMemberIsItsBrierScore() {
    Likelihood likelihood = new Likelihood(3);
    HeldOutPredictions member =
        HeldOutPredictions.of(likelihood, new double[][] {{0.2}, {0.5}, {0.3}}, new double[] {1});
    assertThat(ErrorMoments.compute(likelihood, List.of(member), new double[] {1}).products()[0][0])
        .isCloseTo(0.04 + 0.25 + 0.09, within(1e-12));
  }
}
