package weka.classifiers.functions.csmtl.ensemble.head;

import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import weka.classifiers.functions.csmtl.core.Likelihood;
import weka.classifiers.functions.csmtl.core.ModelNode;
import weka.classifiers.functions.csmtl.ensemble.data.TaskData;
import weka.classifiers.functions.csmtl.ensemble.data.TrainingSet;
import weka.classifiers.functions.csmtl.ensemble.member.MemberFit;
import weka.classifiers.functions.csmtl.ensemble.member.MemberModel;
import weka.classifiers.functions.csmtl.ensemble.member.TaskFit;
import weka.classifiers.functions.csmtl.ensemble.member.TaskFitOptions;
import weka.classifiers.functions.csmtl.math.DoubleVectors;

/**
 * A hierarchical Bayesian linear model on a feature map. {@link HierarchicalPriorEstimator} learns
 * the prior from the other tasks, and {@link MixturePrior} fits each task's head under it. More
 * than two classes are fitted one versus rest.
 */
public final class BayesianHeadModel implements LinearHeadModel {
  private final Likelihood likelihood;
  private final FeatureMap featureMap;
  private final double[] featureMeans;
  private final List<PriorComponent> components;
  private final HeadHyperparameters[] hyperparameters;

  /** For each score, the expected number of training tasks in each prior component. */
  private final double[][] componentCounts;

  private BayesianHeadModel(
      Likelihood likelihood,
      FeatureMap featureMap,
      double[] featureMeans,
      List<PriorComponent> components,
      HeadHyperparameters[] hyperparameters,
      double[][] componentCounts) {
    this.likelihood = likelihood;
    this.featureMap = featureMap;
    this.featureMeans = featureMeans;
    this.components = components;
    this.hyperparameters = hyperparameters;
    this.componentCounts = componentCounts;
  }

  /** Whether {@link #fit} on {@code width} features stays within the multiplication budget. */
  public static boolean isAffordable(TrainingSet data, int width) {
    double rows = 30.0 * data.size() + 25.0 * width * data.tasks().length;
    double multiplications =
        data.likelihood().getScoreCount() * rows * (300.0 + (double) width * width);
    return multiplications <= 1.2e9 + 2e5 * data.size();
  }

  public static MemberFit fit(TrainingSet data, FeatureMap featureMap) {
    double[][][] features = new double[data.tasks().length][][];
    Arrays.setAll(features, t -> featureMap.transform(data.tasks()[t].inputs()));
    return fit(data, featureMap, features);
  }

  /** Fits to each task's precomputed features, which it overwrites. */
  public static MemberFit fit(TrainingSet data, FeatureMap featureMap, double[][][] features) {
    TaskData[] tasks = data.tasks();
    int scoreCount = data.likelihood().getScoreCount();
    double[] means = new double[featureMap.getWidth()];
    double unitVariance = 1 / Math.max(0.1, computeMoments(features, data.size(), means));
    BayesianHeadModel model =
        new BayesianHeadModel(
            data.likelihood(),
            featureMap,
            means,
            PriorComponent.DEFAULTS,
            new HeadHyperparameters[scoreCount],
            new double[scoreCount][]);
    Arrays.setAll(features, t -> model.centreFeatures(features[t], tasks[t].size()));
    double[][][] weights = new double[tasks.length][scoreCount][];
    double[][][] scores = new double[tasks.length][scoreCount][];
    for (int k = 0; k < scoreCount; k++) {
      MixturePrior[] mixtures = model.fitScore(data, features, k, unitVariance);
      for (int t = 0; t < tasks.length; t++) {
        double[] otherCounts = model.componentCounts[k].clone();
        DoubleVectors.addScaled(
            mixtures[t].getResponsibilities(model.componentCounts[k]), -1, otherCounts);
        weights[t][k] = model.uncentreHead(mixtures[t].getWeights(otherCounts));
        scores[t][k] = mixtures[t].getLeaveOneOutScores(otherCounts);
      }
    }
    return new MemberFit(
        model, t -> model.createTaskFit(weights[t], DoubleVectors.copyMatrix(scores[t])));
  }

  /** Sets one score's hyperparameters, and fits each task under those of the other tasks. */
  private MixturePrior[] fitScore(
      TrainingSet data, double[][][] features, int score, double unitVariance) {
    TaskData[] tasks = data.tasks();
    int first = data.hasSmallPrimary() ? 1 : 0;
    BayesianRegression[] fits = new BayesianRegression[tasks.length];
    Arrays.setAll(fits, t -> createRegression(score, features[t], tasks[t]));
    HierarchicalPriorEstimator estimator =
        new HierarchicalPriorEstimator(
            Arrays.copyOfRange(fits, first, fits.length),
            featureMeans.length + 1,
            unitVariance,
            data.config());
    hyperparameters[score] = estimator.getHyperparameters();
    MixturePrior[] mixtures = new MixturePrior[tasks.length];
    Arrays.setAll(
        mixtures,
        t ->
            t < first
                ? MixturePrior.fit(fits[t], hyperparameters[score], components)
                : new MixturePrior(
                    fits[t], estimator.getHyperparametersWithout(t - first), components));
    componentCounts[score] = MixturePrior.estimateComponentCounts(mixtures);
    return mixtures;
  }

  /** Sets each feature's mean over all tasks, and returns the sum of the features' variances. */
  private static double computeMoments(double[][][] features, int rowCount, double[] means) {
    double variance = 1e-6;
    for (int j = 0; j < means.length; j++) {
      for (double[][] block : features) {
        means[j] += DoubleVectors.sum(block[j]) / rowCount;
        variance += DoubleVectors.dot(block[j], block[j]) / rowCount;
      }
      variance -= means[j] * means[j];
    }
    return variance;
  }

  @Override
  public Likelihood likelihood() {
    return likelihood;
  }

  @Override
  public FeatureMap featureMap() {
    return featureMap;
  }

  @Override
  public Optional<MemberModel> withInputCount(int inputCount) {
    return featureMap
        .withInputCount(inputCount)
        .map(
            features ->
                new BayesianHeadModel(
                    likelihood,
                    features,
                    Arrays.copyOf(featureMeans, features.getWidth()),
                    components,
                    Arrays.stream(hyperparameters)
                        .map(old -> old.extend(features.getWidth() + 1))
                        .toArray(HeadHyperparameters[]::new),
                    componentCounts));
  }

  @Override
  public TaskFit fitTask(TaskData rows, TaskFitOptions options) {
    double[][] features = centreFeatures(featureMap.transform(rows.inputs()), rows.size());
    double[][] weights = new double[likelihood.getScoreCount()][];
    double[][] scores = new double[weights.length][];
    for (int k = 0; k < weights.length; k++) {
      MixturePrior mixture =
          MixturePrior.fit(createRegression(k, features, rows), hyperparameters[k], components);
      weights[k] = uncentreHead(mixture.getWeights(componentCounts[k]));
      scores[k] = mixture.getLeaveOneOutScores(componentCounts[k]);
    }
    return createTaskFit(weights, scores);
  }

  private TaskFit createTaskFit(double[][] weights, double[][] scores) {
    return new TaskFit(new LinearHead(weights), likelihood.applyLink(scores));
  }

  private BayesianRegression createRegression(int score, double[][] features, TaskData rows) {
    return new BayesianRegression(
        features,
        likelihood.encodeTarget(rows.targets(), score),
        rows.weights(),
        likelihood.isNumeric());
  }

  /** Centres the features in place, and appends a constant feature. */
  private double[][] centreFeatures(double[][] features, int rowCount) {
    int width = featureMeans.length;
    double[][] centred = Arrays.copyOf(features, width + 1);
    centred[width] = DoubleVectors.createFilled(rowCount, 1);
    for (int j = 0; j < width; j++) {
      DoubleVectors.addScaled(centred[width], -featureMeans[j], centred[j]);
    }
    return centred;
  }

  private double[] uncentreHead(double[] head) {
    head[featureMeans.length] -= DoubleVectors.dot(head, featureMeans);
    return head;
  }

  @Override
  public ModelNode toModelNode() {
    return new ModelNode("bayesian_heads", 1)
        .put("features", featureMap.toModelNode())
        .put("feature_means", featureMeans)
        .put(
            "components", components.stream().map(PriorComponent::toArray).toArray(double[][]::new))
        .put(
            "hyperparameters",
            Arrays.stream(hyperparameters).map(HeadHyperparameters::toModelNode).toList())
        .put("component_counts", componentCounts);
  }

  /** {@code featureMap} is the decoded field {@code features} of the node. */
  public static BayesianHeadModel read(
      ModelNode node, Likelihood likelihood, FeatureMap featureMap) {
    node.requireType("bayesian_heads", 1);
    int width = featureMap.getWidth();
    int scoreCount = likelihood.getScoreCount();
    List<PriorComponent> components =
        Arrays.stream(node.getMatrix("components", -1, 5)).map(PriorComponent::fromArray).toList();
    node.require(!components.isEmpty(), "components");
    return new BayesianHeadModel(
        likelihood,
        featureMap,
        node.getDoubles("feature_means", width),
        components,
        node.getNodes("hyperparameters", scoreCount).stream()
            .map(child -> HeadHyperparameters.read(child, width + 1))
            .toArray(HeadHyperparameters[]::new),
        node.getMatrix("component_counts", scoreCount, components.size()));
  }
}
