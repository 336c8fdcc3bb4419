package weka.classifiers.functions.csmtl.ensemble.member.mlp;

import java.util.Arrays;
import java.util.List;
import java.util.Map;
import weka.classifiers.functions.csmtl.core.Examples;
import weka.classifiers.functions.csmtl.core.Likelihood;
import weka.classifiers.functions.csmtl.core.OrderedMap;
import weka.classifiers.functions.csmtl.core.Parallel;
import weka.classifiers.functions.csmtl.core.Predictor;
import weka.classifiers.functions.csmtl.core.Rows;
import weka.classifiers.functions.csmtl.core.Shape;
import weka.classifiers.functions.csmtl.ensemble.EnsembleConfig;
import weka.classifiers.functions.csmtl.ensemble.data.BatchPredictor;
import weka.classifiers.functions.csmtl.ensemble.data.TrainingSet;
import weka.classifiers.functions.csmtl.ensemble.head.FeatureMap;
import weka.classifiers.functions.csmtl.preprocessing.FeatureEncoder;
import weka.classifiers.functions.csmtl.preprocessing.StandardScaler;

/**
 * The baseline of hard parameter sharing (Caruana, 1997): one hidden layer, and one output per
 * task.
 */
public final class StandardMtl {
  private static final double[] PENALTIES = {0.1, 1, 10};

  private StandardMtl() {}

  /** Selects the weight decay on a validation fold, then trains on all rows. */
  public static Predictor train(Examples examples, long seed, int threads) {
    TrainingSet data = TrainingSet.encode(examples, EnsembleConfig.DEFAULT, seed, threads);
    data.checkMemory(threads);
    List<Double> losses =
        Parallel.map(
            PENALTIES.length,
            threads,
            p -> train(data.excludeFold(0), PENALTIES[p], seed).computeValidationLoss(data));
    double minLoss = losses.stream().min(Double::compare).orElseThrow();
    MlpTrainer.Result result = train(data, PENALTIES[losses.indexOf(minLoss)], seed);
    int count = data.tasks().length;
    double[][][] heads = Arrays.copyOf(result.heads(), count + 1);
    heads[count] = result.getMeanHead();
    StandardScaler[] scalers = new StandardScaler[count + 1];
    Arrays.setAll(scalers, t -> t < count ? data.tasks()[t].scaler() : data.scaler());
    return new Model(examples.shape(), data.encoder(), result.featureMap(), heads, scalers);
  }

  private static MlpTrainer.Result train(TrainingSet data, double decay, long seed) {
    MlpConfig config =
        new MlpConfig(new int[] {24}, Activation.ISRU, decay, 0, 0, decay, 1500, 0.02);
    return new MlpTrainer(data, config.scaleTo(data), seed).withoutSharedHead().train();
  }

  /** The last head and scale, which are the tasks' average, serve an unseen task. */
  private record Model(
      Shape shape,
      FeatureEncoder encoder,
      FeatureMap network,
      double[][][] heads,
      StandardScaler[] scalers)
      implements Predictor {
    @Override
    public double[] predict(Rows rows, int[] tasks) {
      Likelihood likelihood = new Likelihood(shape.classes());
      return BatchPredictor.predict(
          shape,
          encoder,
          rows,
          tasks,
          task -> scalers[Math.floorMod(task, heads.length)],
          block -> {
            double[][][] runHeads = new double[block.tasks().length][][];
            Arrays.setAll(runHeads, run -> heads[Math.floorMod(block.tasks()[run], heads.length)]);
            return likelihood.applyLink(
                network.computeScores(block, runHeads, likelihood.getScoreCount()));
          });
    }

    @Override
    public Map<String, Object> export() {
      return OrderedMap.of(
          "classes", shape.classes(),
          "inputs", encoder.export(),
          "network", network.export(),
          "heads", heads,
          "centres", Arrays.stream(scalers).mapToDouble(StandardScaler::mean).toArray(),
          "spreads",
              Arrays.stream(scalers).mapToDouble(StandardScaler::standardDeviation).toArray());
    }
  }
}
