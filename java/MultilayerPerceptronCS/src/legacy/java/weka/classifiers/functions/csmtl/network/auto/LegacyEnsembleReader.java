package weka.classifiers.functions.csmtl.network.auto;

import java.io.Serializable;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Random;
import weka.classifiers.functions.csmtl.core.ModelNode;
import weka.classifiers.functions.csmtl.math.DoubleVectors;
import weka.classifiers.functions.csmtl.math.SpecialFunctions;

/**
 * Converts the tuning-free learner of formats 1 and 2, with the constants that they left implicit.
 */
public final class LegacyEnsembleReader {
  /** The prior components, in the order of {@code BayesianPart.popularity}. */
  private static final double[][] PRIOR_COMPONENTS = {
    {1, 0.02, 1, 0, 0}, {1, 0.05, 0.2, 0, 0}, {1, 0.1, 3, 0, 0.05}, {1, 0.05, 0.3, 1, 0},
    {1, 0.05, 0.03, 1.5, 0}, {-1, 0.1, 0.2, 0, 0}, {0, 1, 0.5, 1, 0}, {0, 0, 0, 0, 0.03},
    {0, 0, 0, 0, 0.5}, {0, 0, 0, 0, 4}
  };

  private LegacyEnsembleReader() {}

  public static ModelNode convert(Object stored) {
    AutoModel model = (AutoModel) stored;
    Shared shared = model.shared;
    List<ModelNode> members = new ArrayList<>();
    for (Member member : shared.members()) {
      members.add(
          createMember(
              member.name(),
              member.detail(),
              Arrays.stream(member.parts()).map(LegacyEnsembleReader::convertPart).toList()));
    }
    members.add(
        createMember(
            "forest",
            "extra trees on the task's own rows",
            List.of(new ModelNode("task_forest", 1))));
    Experience experience = shared.experience();
    ModelNode weightPrior =
        new ModelNode("weight_prior", 1)
            .put("full_data", convertScores(experience.full()))
            .put("few_shot", convertScores(experience.scarce()))
            .put("max_few_shot_rows", experience.boundary());
    return new ModelNode("ensemble", 1)
        .put(
            "shared",
            new ModelNode("shared", 1)
                .put("encoder", convertEncoder(shared.encoder()))
                .put("members", members)
                .put(
                    "weight_estimator",
                    createWeightEstimator(members, experience.full().scores().length))
                .put("weight_prior", weightPrior)
                .put("primary_only", shared.primaryOnly()))
        .put("unseen", convertTask(model.unseen))
        .put("tasks", Arrays.stream(model.tasks).map(LegacyEnsembleReader::convertTask).toList());
  }

  private static ModelNode createMember(String name, String description, List<ModelNode> folds) {
    return new ModelNode("member", 1)
        .put("name", name)
        .put("description", description)
        .put("folds", folds);
  }

  /** Regenerates the candidates that the stored scores refer to. */
  private static ModelNode createWeightEstimator(List<ModelNode> members, int candidateCount) {
    List<String> names = members.stream().map(member -> member.getString("name")).toList();
    String favouredForest = names.contains("pooled") ? "pooled" : "forest";
    Random random = new Random(0);
    double[][] candidates = new double[candidateCount][names.size()];
    for (int c = 0; c < candidateCount; c++) {
      for (int m = 0; m < names.size(); m++) {
        double draw = -SpecialFunctions.log(1 - random.nextDouble());
        candidates[c][m] = c >= names.size() ? (c % 2 == 0 ? draw : draw * draw) : c == m ? 1 : 0;
      }
      candidates[c] = DoubleVectors.copyScaled(candidates[c], 1 / DoubleVectors.sum(candidates[c]));
    }
    return new ModelNode("weight_estimator", 1)
        .put("candidates", candidates)
        .put(
            "log_prior_weights",
            names.stream()
                .mapToDouble(
                    name -> "linear".equals(name) ? 3 : favouredForest.equals(name) ? 2 : 0)
                .toArray())
        .put("borrowed_rows", 100.0)
        .put("min_weight", 0.05);
  }

  private static ModelNode convertScores(Verdict verdict) {
    return new ModelNode("candidate_scores", 1)
        .put("log_likelihoods", verdict.scores())
        .put("row_count", verdict.rows());
  }

  private static ModelNode convertEncoder(Encoder encoder) {
    return new ModelNode("feature_encoder", 1)
        .put("columns", encoder.columns())
        .put("codes", encoder.codes())
        .put(
            "table_lengths",
            Arrays.stream(encoder.tables()).mapToInt(table -> table.length).toArray())
        .put("tables", Arrays.stream(encoder.tables()).flatMapToDouble(Arrays::stream).toArray())
        .put("means", Arrays.stream(encoder.scales()).mapToDouble(Scale::centre).toArray())
        .put("deviations", Arrays.stream(encoder.scales()).mapToDouble(Scale::spread).toArray());
  }

  private static ModelNode convertTask(TaskModel task) {
    List<ModelNode> parameters = new ArrayList<>();
    Arrays.stream(task.heads())
        .flatMap(Arrays::stream)
        .forEach(head -> parameters.add(new ModelNode("head", 1).put("weights", head)));
    if (task.shares()[task.heads().length] > 0) {
      parameters.add(convertForest(task.forest()));
    }
    return new ModelNode("task", 1)
        .put("target_mean", task.scale().centre())
        .put("target_deviation", task.scale().spread())
        .put("weights", task.shares())
        .put("parameters", parameters)
        .put("gain", task.gain())
        .put("row_count", task.rows());
  }

  private static ModelNode convertPart(Part part) {
    if (part instanceof GradientPart gradient) {
      return new ModelNode("gradient_heads", 1)
          .put("features", convertBasis(gradient.basis()))
          .put("shared_head", gradient.shared())
          .put("ridge", gradient.ridge());
    }
    BayesianPart bayesian = (BayesianPart) part;
    return new ModelNode("bayesian_heads", 1)
        .put("features", convertBasis(bayesian.basis()))
        .put("feature_means", bayesian.centres())
        .put("components", PRIOR_COMPONENTS)
        .put(
            "hyperparameters",
            Arrays.stream(bayesian.populations())
                .map(LegacyEnsembleReader::convertPopulation)
                .toList())
        .put("component_counts", bayesian.popularity());
  }

  private static ModelNode convertPopulation(Population population) {
    return new ModelNode("head_hyperparameters", 1)
        .put("mean", population.mean())
        .put("mean_covariance", population.doubt())
        .put("task_variances", population.variances())
        .put("task_covariance", population.scatter())
        .put("unit_variance", population.unit())
        .put("noise_variance", population.noise());
  }

  private static ModelNode convertBasis(Object basis) {
    if (basis instanceof Polynomial polynomial) {
      // Format 1 has no bound, and no encoded input reaches 1000.
      return new ModelNode("polynomial", 1)
          .put("quadratic", polynomial.paired())
          .put("max_magnitude", polynomial.reach() == 0 ? 1000 : polynomial.reach());
    } else if (basis instanceof Network network) {
      return new ModelNode("mlp", 1)
          .put("activation", network.activation().name().toLowerCase(Locale.ROOT))
          .put("layers", List.of(network.layers()));
    } else if (basis instanceof Selection selection) {
      return new ModelNode("screened_mlp", 1)
          .put("inputs", selection.chosen())
          .put("mlp", convertBasis(selection.network()));
    } else if (basis instanceof PooledForest pooled) {
      return convertForest(pooled.forest());
    }
    Rules.Condition[][] rules = ((Rules) basis).rules();
    List<Rules.Condition> conditions = Arrays.stream(rules).flatMap(Arrays::stream).toList();
    return new ModelNode("rules", 1)
        .put("lengths", Arrays.stream(rules).mapToInt(rule -> rule.length).toArray())
        .put("inputs", conditions.stream().mapToInt(Rules.Condition::input).toArray())
        .put("thresholds", conditions.stream().mapToDouble(Rules.Condition::threshold).toArray())
        .put(
            "above",
            conditions.stream().mapToInt(condition -> condition.above() ? 1 : 0).toArray());
  }

  private static ModelNode convertForest(Forest forest) {
    return new ModelNode("forest", 1)
        .put("roots", forest.roots())
        .put("inputs", forest.inputs())
        .put("thresholds", forest.thresholds())
        .put("links", forest.links())
        .put("values", forest.values());
  }
}

final class AutoModel implements Serializable {
  private static final long serialVersionUID = 1L;
  Shared shared;
  TaskModel unseen;
  TaskModel[] tasks;
}

record Shared(Encoder encoder, Member[] members, Experience experience, boolean primaryOnly)
    implements Serializable {}

record TaskModel(
    Scale scale, double[] shares, double[][][][] heads, Forest forest, double gain, double rows)
    implements Serializable {}

record Link(int classes) implements Serializable {}

record Scale(double centre, double spread) implements Serializable {}

record Encoder(int[] columns, int[] codes, double[][] tables, Scale[] scales)
    implements Serializable {}

record Experience(Verdict full, Verdict scarce, int boundary) implements Serializable {}

record Verdict(double[] scores, double rows) implements Serializable {}

record Member(String name, String detail, Part[] parts) implements Serializable {}

interface Part extends Serializable {}

record BayesianPart(Object basis, double[] centres, Population[] populations, double[][] popularity)
    implements Part {}

record GradientPart(Object basis, double[][] shared, double ridge) implements Part {}

record Population(
    double[] mean,
    double[][] doubt,
    double[] variances,
    double[][] scatter,
    double unit,
    double noise)
    implements Serializable {}

record Polynomial(boolean paired, double reach) implements Serializable {}

record Network(double[][][] layers, Activation activation) implements Serializable {}

enum Activation {
  LINEAR,
  SIGMOID,
  RAMP
}

record Selection(int[] chosen, Network network) implements Serializable {}

record PooledForest(Forest forest) implements Serializable {}

record Forest(int[] roots, int[] inputs, float[] thresholds, int[] links, float[] values)
    implements Serializable {}

record Rules(Condition[][] rules) implements Serializable {
  record Condition(int input, double threshold, boolean above) implements Serializable {}
}
