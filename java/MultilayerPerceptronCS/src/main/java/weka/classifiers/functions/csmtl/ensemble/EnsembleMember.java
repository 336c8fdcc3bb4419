package weka.classifiers.functions.csmtl.ensemble;

import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import weka.classifiers.functions.csmtl.core.Likelihood;
import weka.classifiers.functions.csmtl.core.ModelNode;
import weka.classifiers.functions.csmtl.ensemble.data.FeatureBlock;
import weka.classifiers.functions.csmtl.ensemble.data.TaskData;
import weka.classifiers.functions.csmtl.ensemble.member.MemberModel;
import weka.classifiers.functions.csmtl.ensemble.member.MemberTrainer;
import weka.classifiers.functions.csmtl.ensemble.member.TaskFitOptions;
import weka.classifiers.functions.csmtl.ensemble.member.TaskParameters;
import weka.classifiers.functions.csmtl.math.DoubleVectors;

/**
 * One fitted member of the ensemble.
 *
 * @param inputCount the number of leading inputs that it reads; the others belong to added tasks
 * @param foldModels one model, or one per cross-fitting fold; their predictions are averaged
 */
record EnsembleMember(
    String name, String description, int inputCount, List<MemberModel> foldModels) {
  boolean isTaskSpecific() {
    return foldModels.get(0).isTaskSpecific();
  }

  /** Returns the member for an encoder with further inputs. */
  EnsembleMember withEncoderWidth(int width) {
    List<MemberModel> extended =
        foldModels.stream().flatMap(model -> model.withInputCount(width).stream()).toList();
    return width == inputCount || extended.isEmpty()
        ? this
        : new EnsembleMember(name, description, width, extended);
  }

  TaskStack.Fit fitTask(Likelihood likelihood, TaskData task, long seed, int sizeDivisor) {
    TaskData rows =
        task.size() == 0 || task.inputs()[0].length == inputCount
            ? task
            : task.selectInputs(IntStream.range(0, inputCount).toArray());
    TaskStack.Fit fit =
        TaskStack.Fit.collect(
            likelihood,
            rows,
            foldModels.size(),
            fold ->
                foldModels.get(fold).fitTask(rows, new TaskFitOptions(fold, seed, sizeDivisor)));
    for (int fold = 0; rows.grouped() && fold < TaskData.FOLD_COUNT; fold++) {
      MemberModel model = foldModels.get(fold % foldModels.size());
      fit.validateFold(
          likelihood,
          rows,
          fold,
          model,
          model
              .fitTask(rows.excludeFold(fold), new TaskFitOptions(fold, seed, sizeDivisor))
              .parameters());
    }
    return fit;
  }

  /** Adds the member's prediction for each row, times its weight in the row's task. */
  void addPredictions(FeatureBlock block, TaskModel[] runs, int memberIndex, double[][] sums) {
    double[] weights = new double[runs.length];
    for (int run = 0; run < runs.length; run++) {
      weights[run] = runs[run].weights()[memberIndex] / foldModels.size();
    }
    if (DoubleVectors.sum(weights) == 0) {
      return;
    }
    FeatureBlock inputs =
        block.inputs().length == inputCount
            ? block
            : new FeatureBlock(
                Arrays.copyOf(block.inputs(), inputCount), block.tasks(), block.starts());
    TaskParameters[] parameters = new TaskParameters[runs.length];
    for (int fold = 0; fold < foldModels.size(); fold++) {
      for (int run = 0; run < runs.length; run++) {
        parameters[run] = weights[run] > 0 ? runs[run].parameters()[memberIndex][fold] : null;
      }
      foldModels.get(fold).addPredictions(inputs, parameters, weights, sums);
    }
  }

  ModelNode toModelNode() {
    return new ModelNode("member", 1)
        .put("name", name)
        .put("description", description)
        .put("input_count", inputCount)
        .put("folds", foldModels.stream().map(MemberModel::toModelNode).toList());
  }

  static EnsembleMember read(ModelNode node, Likelihood likelihood, int encoderWidth) {
    node.requireType("member", 1);
    String name = node.getString("name");
    int inputCount = node.has("input_count") ? node.getInt("input_count") : encoderWidth;
    node.require(inputCount >= 0 && inputCount <= encoderWidth, "input_count");
    MemberTrainer trainer =
        MemberRegistry.find(name)
            .orElseThrow(() -> new ModelNode(name, 1).createUnknownTypeError());
    List<MemberModel> models =
        node.getNodes("folds").stream()
            .map(fold -> trainer.readModel(fold, likelihood, inputCount))
            .toList();
    node.require(!models.isEmpty(), "folds");
    return new EnsembleMember(name, node.getString("description"), inputCount, models);
  }
}
