package weka.classifiers.functions.csmtl.perceptron;

import java.util.Arrays;
import java.util.Random;
import java.util.stream.Collectors;
import weka.classifiers.functions.csmtl.core.Examples;
import weka.classifiers.functions.csmtl.core.InputException;
import weka.classifiers.functions.csmtl.core.Limits;
import weka.classifiers.functions.csmtl.core.Progress;
import weka.classifiers.functions.csmtl.core.Shape;

/** One run of backpropagation with early stopping, which the caller advances an epoch at a time. */
public final class PerceptronTrainer {
  private static final double MIN_LEARNING_RATE = 1e-6;

  /** The weights, their velocities, the best so far and the result. */
  private static final int COPIES = 4;

  private final Shape shape;
  private final boolean decay;
  private final EpochSchedule schedule;
  private final MinMaxScaling scaling;
  private final ScaledRows training;
  private final ScaledRows validation;
  private final double[] prior;
  private final SigmoidNetwork network;
  private final SigmoidNetwork best;
  private final StochasticGradientDescent descent;
  private TrainingProgress progress = TrainingProgress.START;
  private double lastRate;

  /**
   * Prepares the rows and draws the first weights.
   *
   * @param validationRows primary rows for early stopping; may be empty
   * @param addContext whether to give the network an indicator input for each task
   */
  public PerceptronTrainer(
      Examples examples, Examples validationRows, boolean addContext, PerceptronConfig settings) {
    shape = examples.shape();
    decay = settings.decay();
    lastRate = settings.rate();
    int contexts = addContext && shape.tasks() > 1 ? shape.tasks() : 0;
    int[] sizes = computeLayerSizes(shape, contexts, settings);
    Random random = new Random(settings.seed());
    schedule = EpochSchedule.create(examples, settings.validationPercent(), random);
    Examples trainingPart = examples.select(schedule.training());
    Examples validationPart =
        validationRows.size() > 0 ? validationRows : examples.select(schedule.validation());
    prior = computePrior(trainingPart);
    network = SigmoidNetwork.createRandom(sizes, shape.isNumeric(), random);
    best = validationPart.size() > 0 ? network.copy() : network;
    descent = new StochasticGradientDescent(network);
    training =
        new ScaledRows(
            trainingPart, schedule.bySource(), rows -> MinMaxScaling.fit(rows, contexts, settings));
    scaling = training.getScaling();
    validation = new ScaledRows(validationPart, scaling);
  }

  /**
   * Trains until the epoch limit or early stopping, and restarts at half the rate on divergence.
   */
  public static Perceptron run(
      Examples examples, Examples validationRows, boolean addContext, PerceptronConfig settings) {
    for (double rate = settings.rate(); ; rate /= 2) {
      PerceptronTrainer training =
          new PerceptronTrainer(examples, validationRows, addContext, settings);
      Progress.Stage stage = Progress.startStage("Training epochs", settings.epochs());
      TrainingProgress progress;
      do {
        progress = training.runEpoch(rate, settings.momentum());
        stage.finishStep();
      } while (progress.epoch() < settings.epochs()
          && !progress.shouldStopEarly(settings.earlyStoppingEpochs())
          && !progress.hasDiverged());
      if (!progress.hasDiverged() || !settings.reset() || rate <= MIN_LEARNING_RATE) {
        return training.getResult();
      }
    }
  }

  private static int[] computeLayerSizes(Shape shape, int contexts, PerceptronConfig settings) {
    int[] widths = MinMaxScaling.computeWidths(shape, settings.nominalToBinary());
    long inputs = contexts + Arrays.stream(widths).asLongStream().sum();
    long[] sizes = settings.hidden().resolveSizes(inputs, shape.getOutputCount());
    double weights = 0;
    for (int i = 1; i < sizes.length; i++) {
      weights += (sizes[i - 1] + 1.0) * sizes[i];
    }
    String name = Arrays.stream(sizes).mapToObj(Long::toString).collect(Collectors.joining("-"));
    String network = "a " + name + " network (-H " + settings.hidden() + ")";
    Limits.check((long) weights, Limits.WEIGHTS, "weights in " + network);
    // Each unit also has a few values of its own, which count in a network with one input.
    long values = (long) weights * COPIES + Arrays.stream(sizes).sum() * COPIES;
    Limits.checkMemory(values * Double.BYTES, "Training " + network);
    return Arrays.stream(sizes).mapToInt(Math::toIntExact).toArray();
  }

  /** What WEKA's ZeroR predicts: the mean target, or the smoothed share of each class. */
  private static double[] computePrior(Examples rows) {
    boolean numeric = rows.shape().isNumeric();
    double total = Arrays.stream(rows.weights()).sum() + rows.shape().classes();
    double[] prior = new double[rows.shape().getOutputCount()];
    Arrays.fill(prior, numeric ? 0 : 1 / total);
    for (int i = 0; i < rows.size(); i++) {
      double fraction = rows.weights()[i] / total;
      prior[numeric ? 0 : (int) rows.targets()[i]] +=
          numeric ? fraction * rows.targets()[i] : fraction;
    }
    return prior;
  }

  public TrainingProgress runEpoch(double rate, double momentum) {
    lastRate = rate;
    double decayed = decay ? rate / (progress.epoch() + 1) : rate;
    double error = descent.runEpoch(training, schedule.order(), decayed, momentum);
    progress = progress.addEpoch(error, descent.computeError(validation));
    if (progress.bestEpoch() == progress.epoch()) {
      network.copyTo(best);
    }
    return progress;
  }

  /** The model so far: the weights of the lowest validation error, or else the latest. */
  public Perceptron getResult() {
    if (progress.hasDiverged() && progress.bestEpoch() == 0) {
      throw new InputException(
          "The network cannot train: its error is no longer finite at a learning rate (-L) of %s."
              + " Lower the rate or the momentum, or let it normalize the data.",
          lastRate);
    }
    TrainingHistory history =
        new TrainingHistory(
            schedule.primaryRows(),
            schedule.primaryStepCount(),
            validation.size(),
            lastRate,
            progress);
    SigmoidNetwork chosen = progress.bestEpoch() > 0 ? best : network;
    return new Perceptron(shape, scaling, chosen.copy(), prior, history);
  }
}
