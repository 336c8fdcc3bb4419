package weka.classifiers.functions.csmtl.ensemble;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Arrays;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import weka.classifiers.functions.csmtl.core.Examples;
import weka.classifiers.functions.csmtl.core.Likelihood;
import weka.classifiers.functions.csmtl.core.Rows;
import weka.classifiers.functions.csmtl.ensemble.Domains.Domain;
import weka.classifiers.functions.csmtl.ensemble.data.TaskData;
import weka.classifiers.functions.csmtl.ensemble.data.TrainingSet;
import weka.classifiers.functions.csmtl.ensemble.member.MemberFit;
import weka.classifiers.functions.csmtl.ensemble.member.MemberPlan;
import weka.classifiers.functions.csmtl.ensemble.member.MemberTrainer;
import weka.classifiers.functions.csmtl.ensemble.member.TaskFitOptions;
import weka.classifiers.functions.csmtl.ensemble.member.gp.StandardizedProcessMember;
import weka.classifiers.functions.csmtl.ensemble.member.linear.BaseRateMember;
import weka.classifiers.functions.csmtl.math.DoubleVectors;
import weka.classifiers.functions.csmtl.persistence.NodeCodec;

/** The contract that every entry of {@link MemberRegistry} must meet, for each kind of target. */
class MemberContractTest {
  private static final int[] TASK_SIZES = {30, 90, 90};

  static Stream<Arguments> listCases() {
    return MemberRegistry.MEMBERS.stream()
        .flatMap(
            member ->
                IntStream.of(0, 2, 4)
                    .filter(
                        classes ->
                            !(classes == 0
                                ? member instanceof BaseRateMember
                                : member instanceof StandardizedProcessMember))
                    .mapToObj(classes -> Arguments.of(member.getName(), classes)));
  }

  /** Samples narrow data, or wide or skewed data for a member that needs it. */
  private static Examples sampleSupported(String name, int classes, Domains.Rule rule) {
    Examples narrow = new Domain(4, classes, rule).sample(1, TASK_SIZES);
    return Stream.of(narrow, new Domain(120, classes, rule).sample(1, TASK_SIZES), distort(narrow))
        .filter(
            examples ->
                MemberRegistry.find(name)
                    .orElseThrow()
                    .plan(Domains.encode(examples), 0, 1)
                    .isPresent())
        .findFirst()
        .orElseThrow();
  }

  /** Skews the first input, and gives numeric targets a scale that depends on the task. */
  private static Examples distort(Examples examples) {
    double[][] rows = new double[examples.size()][examples.shape().getColumnCount()];
    double[] targets = examples.targets().clone();
    for (int i = 0; i < rows.length; i++) {
      examples.rows().read(i, rows[i]);
      rows[i][0] = Math.exp(2 * rows[i][0]);
      targets[i] *= examples.shape().isNumeric() ? 1 + examples.tasks()[i] * 0.75 : 1;
    }
    return new Examples(
        examples.shape(), Rows.of(rows), targets, examples.weights(), examples.tasks());
  }

  private static Examples sampleSignal(String name, int classes) {
    return sampleSupported(
        name,
        classes,
        (task, x, random) ->
            classes == 0
                ? 2 * x[0] + 0.1 * task
                : Math.min(classes - 1, Math.max(0, Math.floor(1.5 * x[0] + classes / 2.0))));
  }

  private static EnsembleModel trainAlone(String name, Examples examples, int threads) {
    String exclusions =
        MemberRegistry.MEMBERS.stream()
            .map(MemberTrainer::getName)
            .filter(other -> !other.equals(name))
            .map(other -> "-" + other)
            .collect(Collectors.joining(" "));
    return EnsembleTrainer.train(examples, EnsembleConfig.parse(exclusions), 0, threads);
  }

  /** The out-of-fold log likelihood per row, less that of the best constant. */
  private static double computeOutOfFoldGain(String name, Examples examples) {
    TrainingSet data = Domains.encode(examples);
    Likelihood likelihood = data.likelihood();
    MemberPlan plan = MemberRegistry.find(name).orElseThrow().plan(data, 0, 1).orElseThrow();
    List<MemberFit> folds =
        IntStream.range(0, plan.getFoldCount())
            .mapToObj(fold -> plan.fitFold(data, fold, 0))
            .toList();
    double[] outcomes =
        IntStream.range(0, TASK_SIZES.length)
            .mapToObj(
                t ->
                    TaskStack.Fit.collect(
                        likelihood,
                        data.tasks()[t],
                        folds.size(),
                        fold ->
                            folds
                                .get(fold)
                                .getTaskFit(t, data.tasks()[t], new TaskFitOptions(fold, 0, 1))))
            .flatMapToDouble(fit -> Arrays.stream(fit.heldOut().outcomes()))
            .toArray();
    TaskData pooled = data.poolTasks();
    double[][] constant =
        Arrays.stream(likelihood.fitConstantScores(pooled.targets(), pooled.weights()))
            .mapToObj(score -> DoubleVectors.createFilled(pooled.size(), score))
            .toArray(double[][]::new);
    double[] constantOutcomes =
        likelihood.computeOutcomes(likelihood.applyLink(constant), pooled.targets());
    return (likelihood.computeLogLikelihood(outcomes, pooled.weights())
            - likelihood.computeLogLikelihood(constantOutcomes, pooled.weights()))
        / pooled.size();
  }

  @ParameterizedTest
  @MethodSource("listCases")
  void outOfFoldPredictionsHaveSkillOnASignalAndNoneOnRandomTargets(String name, int classes) {
    Examples noise =
        sampleSupported(
            name,
            classes,
            (task, x, random) -> classes == 0 ? random.nextGaussian() : random.nextInt(classes));
    assertThat(computeOutOfFoldGain(name, noise)).isLessThan(0.02);
    assertThat(computeOutOfFoldGain(name, sampleSignal(name, classes)) > 0.1)
        .isEqualTo(!"base_rate".equals(name));
  }

  @ParameterizedTest
  @MethodSource("listCases")
  void threadsSavingAndANewTaskChangeNoPrediction(String name, int classes) {
    Examples examples = sampleSignal(name, classes);
    EnsembleModel model = trainAlone(name, examples, 1);
    double[] expected = model.predict(examples.rows(), examples.tasks());
    assertThat(trainAlone(name, examples, 3).predict(examples.rows(), examples.tasks()))
        .isEqualTo(expected);

    EnsembleModel loaded =
        EnsembleModel.read(NodeCodec.decode(NodeCodec.encode(model.toModelNode())), model.shape());
    assertThat(loaded.predict(examples.rows(), examples.tasks())).isEqualTo(expected);

    Examples newRows = examples.select(examples.getTaskRows(0));
    EnsembleModel extended = loaded.withTask(newRows, 0, 1);
    assertThat(extended.predict(examples.rows(), examples.tasks())).isEqualTo(expected);
    assertThat(Domains.predict(extended, examples, TASK_SIZES.length))
        .isEqualTo(Domains.predict(model.withTask(newRows, 0, 3), examples, TASK_SIZES.length));
  }
}
