package weka.classifiers.functions.csmtl.ensemble;

import java.util.Arrays;
import java.util.Map;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import weka.classifiers.functions.csmtl.core.OrderedMap;
import weka.classifiers.functions.csmtl.ensemble.member.MemberModel;
import weka.classifiers.functions.csmtl.ensemble.member.forest.Forest;

/**
 * Writes an ensemble in the documented layout of the exported JSON. That layout lists the task's
 * own forest apart from the other members, with its weight last.
 */
final class EnsembleExporter {
  private final SharedParameters shared;
  private final int forestIndex;
  private final int[] otherIndices;

  EnsembleExporter(SharedParameters shared) {
    this.shared = shared;
    forestIndex = shared.members().stream().map(EnsembleMember::name).toList().indexOf("forest");
    otherIndices =
        IntStream.range(0, shared.members().size()).filter(m -> m != forestIndex).toArray();
  }

  Map<String, Object> export(TaskModel[] tasks, TaskModel unseen) {
    return OrderedMap.of(
        "classes", shared.likelihood().classes(),
        "inputs", shared.encoder().export(),
        "members", Arrays.stream(otherIndices).mapToObj(this::exportMember).toList(),
        "tasks", Arrays.stream(tasks).map(this::exportTask).toList(),
        "unseen", exportTask(unseen));
  }

  private Map<String, Object> exportMember(int index) {
    EnsembleMember member = shared.members().get(index);
    return OrderedMap.of(
        "name",
        member.name(),
        "input_count",
        member.inputCount(),
        "bases",
        member.foldModels().stream().map(MemberModel::export).toList());
  }

  private Map<String, Object> exportTask(TaskModel task) {
    double forestWeight = forestIndex < 0 ? 0 : task.weights()[forestIndex];
    DoubleStream otherWeights = Arrays.stream(otherIndices).mapToDouble(m -> task.weights()[m]);
    return OrderedMap.of(
        "centre", task.scaler().mean(),
        "spread", task.scaler().standardDeviation(),
        "shares", DoubleStream.concat(otherWeights, DoubleStream.of(forestWeight)).toArray(),
        "heads",
            Arrays.stream(otherIndices)
                .mapToObj(
                    m ->
                        IntStream.range(0, task.parameters()[m].length)
                            .mapToObj(
                                fold ->
                                    shared
                                        .members()
                                        .get(m)
                                        .foldModels()
                                        .get(fold)
                                        .exportParameters(task.parameters()[m][fold]))
                            .toList())
                .toList(),
        "inverse_warps",
            Arrays.stream(otherIndices)
                .mapToObj(
                    m -> task.weights()[m] > 0 ? task.parameters()[m][0].exportInverseWarp() : null)
                .toList(),
        "forest", (forestWeight > 0 ? task.parameters()[forestIndex][0] : Forest.EMPTY).export());
  }
}
