package weka.classifiers.functions.csmtl.ui.training;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import weka.classifiers.functions.csmtl.data.ModelSchema;
import weka.classifiers.functions.csmtl.model.ModelText;
import weka.classifiers.functions.csmtl.perceptron.Perceptron;

/**
 * An immutable copy of the units and weights that the diagram displays.
 *
 * @param layers the groups of units in each layer; the inputs have a group of contexts first
 * @param weights for each layer but the last, from each visible unit to each visible unit of the
 *     next
 */
record NetworkSnapshot(int[] sizes, List<List<UnitGroup>> layers, double[][][] weights) {
  private static final int MAX_VISIBLE_CONTEXTS = 8;
  private static final int MAX_VISIBLE_UNITS = 10;

  /** The total over all hidden layers. */
  private static final int MAX_VISIBLE_HIDDEN_UNITS = 30;

  /**
   * The context inputs, or the other units of a layer.
   *
   * @param visibleUnits the indices of the displayed units in their layer
   */
  record UnitGroup(boolean isContext, int[] visibleUnits, List<String> names, int omittedCount) {
    static UnitGroup of(
        boolean isContext, IntStream units, int maxVisible, IntFunction<String> getName) {
      int[] allUnits = units.toArray();
      // The label with the omitted count occupies one line.
      int[] visibleUnits =
          Arrays.copyOf(allUnits, allUnits.length <= maxVisible ? allUnits.length : maxVisible - 1);
      return new UnitGroup(
          isContext,
          visibleUnits,
          Arrays.stream(visibleUnits).mapToObj(getName).toList(),
          allUnits.length - visibleUnits.length);
    }

    int getLineCount() {
      return visibleUnits.length + (omittedCount > 0 ? 1 : 0);
    }
  }

  static NetworkSnapshot of(ModelSchema encoding, Perceptron network) {
    int[] sizes = network.getLayerSizes();
    List<List<UnitGroup>> layers = new ArrayList<>(List.of(groupInputs(encoding, network)));
    for (int layer = 1; layer < sizes.length - 1; layer++) {
      int maxVisible =
          Math.max(3, Math.min(MAX_VISIBLE_UNITS, MAX_VISIBLE_HIDDEN_UNITS / (sizes.length - 2)));
      layers.add(
          List.of(UnitGroup.of(false, IntStream.range(0, sizes[layer]), maxVisible, unit -> "")));
    }
    List<String> outputs = ModelText.getOutputNames(encoding);
    layers.add(
        List.of(
            UnitGroup.of(
                false, IntStream.range(0, outputs.size()), MAX_VISIBLE_UNITS, outputs::get)));
    return new NetworkSnapshot(sizes, layers, null).withWeights(network);
  }

  private static List<UnitGroup> groupInputs(ModelSchema encoding, Perceptron network) {
    List<String> names = ModelText.getInputNames(encoding, network);
    BitSet contexts = new BitSet();
    contexts.set(0, network.getContextCount());
    // Real-valued contexts are columns, and may be at any input index.
    int startIndex = network.getContextCount();
    for (int column = 0; column < encoding.inputs().size(); column++) {
      int endIndex = startIndex + network.getColumnWidth(column);
      contexts.set(
          startIndex,
          endIndex,
          encoding.tasks().contexts().contains(encoding.inputs().get(column)));
      startIndex = endIndex;
    }
    IntStream ordinaryInputs =
        IntStream.range(0, names.size()).filter(input -> !contexts.get(input));
    return Stream.of(
            UnitGroup.of(true, contexts.stream(), MAX_VISIBLE_CONTEXTS, names::get),
            UnitGroup.of(false, ordinaryInputs, MAX_VISIBLE_UNITS, names::get))
        .filter(group -> group.getLineCount() > 0)
        .toList();
  }

  /** Returns a snapshot of the same units with the network's current weights. */
  NetworkSnapshot withWeights(Perceptron network) {
    double[][][] currentWeights = new double[sizes.length - 1][][];
    Arrays.setAll(
        currentWeights,
        layer ->
            streamVisibleUnits(layer)
                .mapToObj(
                    from ->
                        streamVisibleUnits(layer + 1)
                            .mapToDouble(to -> network.getWeight(layer, from, to))
                            .toArray())
                .toArray(double[][]::new));
    return new NetworkSnapshot(sizes, layers, currentWeights);
  }

  private IntStream streamVisibleUnits(int layer) {
    return layers.get(layer).stream().flatMapToInt(group -> Arrays.stream(group.visibleUnits()));
  }
}
