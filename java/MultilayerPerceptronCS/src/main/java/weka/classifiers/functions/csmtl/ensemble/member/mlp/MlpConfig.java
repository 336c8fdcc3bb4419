package weka.classifiers.functions.csmtl.ensemble.member.mlp;

import static weka.classifiers.functions.csmtl.ensemble.EnsembleConfig.Setting.MLP_MULTIPLICATION_BUDGET;
import static weka.classifiers.functions.csmtl.ensemble.EnsembleConfig.Setting.MLP_TRIAL_STEPS;

import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import weka.classifiers.functions.csmtl.ensemble.EnsembleConfig;
import weka.classifiers.functions.csmtl.ensemble.data.TrainingSet;
import weka.classifiers.functions.csmtl.math.SpecialFunctions;

/**
 * The architecture and optimizer settings of one network. Penalties are added to the summed loss.
 *
 * @param ridge the L2 penalty
 * @param lasso the L1 penalty on hidden weights
 * @param groupLasso the penalty on the norm of each input's weights
 * @param taskRidge the L2 penalty on a task's offset from the shared head
 * @param stepCount the number of minibatches for about a thousand rows
 */
public record MlpConfig(
    int[] hiddenSizes,
    Activation activation,
    double ridge,
    double lasso,
    double groupLasso,
    double taskRidge,
    int stepCount,
    double learningRate) {
  private static final int LARGE_BATCH_SIZE = 128;

  /**
   * With fewer rows, one score and few inputs, half of that batch size is as accurate in the same
   * number of steps.
   */
  private static final int ROWS_FOR_LARGE_BATCH = 3000;

  private static final int LARGE_ROW_COUNT = 10_000;

  /** Tasks with fewer rows cannot use a wider last layer. */
  private static final int ROWS_FOR_WIDE_HEAD = 50;

  /** In order of increasing regularization. */
  private static final List<MlpConfig> CANDIDATES =
      List.of(
          new MlpConfig(new int[] {24, 12}, Activation.SQUAREPLUS, 0.1, 0.1, 2, 0.2, 2000, 0.03),
          new MlpConfig(new int[] {24, 12}, Activation.ISRU, 0.02, 0.2, 0.5, 0.2, 2000, 0.03),
          new MlpConfig(new int[] {16}, Activation.SQUAREPLUS, 1, 0.2, 5, 3, 600, 0.02),
          new MlpConfig(new int[] {24}, Activation.ISRU, 0.2, 0.3, 2, 0.5, 800, 0.03),
          new MlpConfig(new int[] {32}, Activation.SQUAREPLUS, 0.5, 0, 0, 1, 400, 0.01),
          new MlpConfig(new int[] {16}, Activation.ISRU, 5, 2, 3, 100, 400, 0.01));

  public static int getBatchSize(TrainingSet data) {
    boolean isSmall =
        data.size() < ROWS_FOR_LARGE_BATCH
            && data.likelihood().getScoreCount() == 1
            && !data.isWide();
    return isSmall ? LARGE_BATCH_SIZE / 2 : LARGE_BATCH_SIZE;
  }

  /** The candidates for model selection. */
  public static List<MlpConfig> getCandidates(TrainingSet data) {
    return CANDIDATES.stream().map(config -> config.scaleTo(data)).toList();
  }

  /** With few rows per input, the only candidate is a low-rank linear model. */
  public static List<MlpConfig> getWideCandidates(TrainingSet data) {
    double rowsPerInput = (double) data.size() / data.getWidth();
    int[] units = {Math.min(32, 6 + 2 * data.likelihood().getScoreCount())};
    int stepCount = (int) (80 * Math.max(0.6, Math.sqrt(rowsPerInput)));
    double learningRate = 0.01 * Math.sqrt(100.0 / data.getWidth());
    MlpConfig linearConfig =
        new MlpConfig(units, Activation.LINEAR, 1, 0.2, 2, 1, stepCount, learningRate);
    return rowsPerInput < 3
        ? List.of(linearConfig)
        : List.of(linearConfig, CANDIDATES.get(0).scaleTo(data), CANDIDATES.get(4).scaleTo(data));
  }

  /** Scales the layer sizes, step count and learning rate to the data. */
  public MlpConfig scaleTo(TrainingSet data) {
    int factor = data.size() >= LARGE_ROW_COUNT || data.likelihood().getScoreCount() > 12 ? 2 : 1;
    int[] wider = Arrays.stream(hiddenSizes).map(units -> units * factor).toArray();
    if (data.size() < ROWS_FOR_WIDE_HEAD * data.tasks().length) {
      wider[hiddenSizes.length - 1] = hiddenSizes[hiddenSizes.length - 1];
    }
    double rows = data.size();
    double weights = (data.getWidth() + 1.0) * hiddenSizes[0];
    double cost = 2 * weights * Math.min(LARGE_BATCH_SIZE, rows);
    double budget = data.config().get(MLP_MULTIPLICATION_BUDGET);
    double affordable = Math.max(budget / cost, SpecialFunctions.clamp(7 * budget / cost, 50, 300));
    double small = Math.min(stepCount * SpecialFunctions.clamp(rows / 400, 0.15, 1), affordable);
    double large =
        Math.min(16 * rows, 1e6 + 2 * rows) / LARGE_BATCH_SIZE * Math.min(1, 5000 / weights);
    double rateFactor = Math.min(1, Math.sqrt(Math.min(5000 / rows, 100.0 / data.getWidth())));
    return new MlpConfig(
        wider,
        activation,
        ridge,
        lasso,
        groupLasso,
        taskRidge,
        (int) Math.max(small, large),
        learningRate * Math.max(0.2, rateFactor));
  }

  /** Shortens the training for model selection. */
  public MlpConfig forTrial(EnsembleConfig config) {
    int trialSteps = Math.max(Math.min(stepCount, config.getInt(MLP_TRIAL_STEPS)), stepCount / 6);
    return new MlpConfig(
        hiddenSizes, activation, ridge, lasso, groupLasso, taskRidge, trialSteps, learningRate);
  }

  public String describe() {
    return String.format(
        Locale.ROOT,
        "%s %s units; penalties L2 %s, L1 %s, inputs %s, tasks %s",
        String.join("-", Arrays.stream(hiddenSizes).mapToObj(Integer::toString).toList()),
        activation.name().toLowerCase(Locale.ROOT),
        ridge,
        lasso,
        groupLasso,
        taskRidge);
  }
}
