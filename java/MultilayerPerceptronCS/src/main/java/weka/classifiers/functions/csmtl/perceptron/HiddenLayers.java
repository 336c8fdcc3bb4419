package weka.classifiers.functions.csmtl.perceptron;

import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import weka.classifiers.functions.csmtl.core.InputException;

/** The sizes of the hidden layers, each a number or a letter that stands for one. */
public record HiddenLayers(List<String> layers) {
  private static final int MAX_LAYER_COUNT = 100;

  public static HiddenLayers parse(String text) {
    if (text.strip().equals("0")) {
      return new HiddenLayers(List.of());
    }
    List<String> layers = Arrays.stream(text.split(",")).map(String::strip).toList();
    if (layers.isEmpty()
        || layers.size() > MAX_LAYER_COUNT
        || !layers.stream().allMatch(size -> size.matches("[aiot]|[1-9]\\d{0,17}(\\.0*)?"))) {
      throw new InputException(
          "The hidden layers (-H) must be 0, or up to %d sizes with commas between them, each a"
              + " positive whole number or one of a, i, o and t, not '%s'.",
          MAX_LAYER_COUNT, text);
    }
    return new HiddenLayers(layers.stream().map(size -> size.split("\\.")[0]).toList());
  }

  /** The units in every layer, from the inputs to the outputs. */
  long[] resolveSizes(long inputs, long outputs) {
    return IntStream.rangeClosed(-1, layers.size())
        .mapToLong(
            i -> i < 0 ? inputs : i == layers.size() ? outputs : resolveSize(i, inputs, outputs))
        .toArray();
  }

  private long resolveSize(int layer, long inputs, long outputs) {
    return switch (layers.get(layer)) {
      case "a" -> Math.max(1, (inputs + outputs) / 2);
      case "i" -> Math.max(1, inputs);
      case "o" -> outputs;
      case "t" -> inputs + outputs;
      default -> Long.parseLong(layers.get(layer));
    };
  }

  @Override
  public String toString() {
    return layers.isEmpty() ? "0" : String.join(", ", layers);
  }
}
