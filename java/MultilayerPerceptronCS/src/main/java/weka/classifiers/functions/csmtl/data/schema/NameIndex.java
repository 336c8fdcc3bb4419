package weka.classifiers.functions.csmtl.data.schema;

import java.math.BigDecimal;
import java.util.BitSet;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import weka.classifiers.functions.csmtl.data.io.values.NameNormalizer;

/** Finds columns, labels and tasks by name, with the matching rules of {@link NameNormalizer}. */
public final class NameIndex {
  private static final Pattern NUMBER =
      Pattern.compile("[-+]?(\\d+\\.?\\d*|\\.\\d+)([eE][-+]?\\d{1,3})?");
  private static final Pattern DIGITS = Pattern.compile("\\d+");
  private static final int MAX_LISTED_NAMES = 8;

  private final Map<String, Integer> indices = new HashMap<>();

  public NameIndex(List<String> names) {
    for (int i = 0; i < names.size(); i++) {
      indices.putIfAbsent(names.get(i), i);
    }
  }

  /** Returns the index that {@code name} matches, or -1. It takes linear time. */
  public int findIndex(String name) {
    return findLabels(List.of(name))[0];
  }

  /** Returns the index of each label, or -1. Several spellings may match the same index. */
  public int[] findLabels(List<String> labels) {
    return getIndices(NameNormalizer.respell(labels, indices.keySet()));
  }

  /** As {@link #findLabels}, but an index that one name matches exactly is given to no other. */
  public int[] findColumns(List<String> names) {
    int[] found = findLabels(names);
    BitSet taken = new BitSet();
    names.stream().map(indices::get).filter(Objects::nonNull).forEach(taken::set);
    for (int i = 0; i < found.length; i++) {
      if (found[i] >= 0 && taken.get(found[i]) && !indices.containsKey(names.get(i))) {
        found[i] = -1;
      }
    }
    return found;
  }

  /** As {@link #findLabels}, but fractions are text: task 1.10 is not task 1.1. */
  public int[] findTasks(List<String> names) {
    return getIndices(NameNormalizer.respell(names, indices.keySet(), false));
  }

  private int[] getIndices(List<String> names) {
    return names.stream().mapToInt(name -> indices.getOrDefault(name, -1)).toArray();
  }

  /** Returns the names whose index in {@code found} is -1. */
  public static List<String> getUnmatched(List<String> names, int[] found) {
    return IntStream.range(0, found.length).filter(i -> found[i] < 0).mapToObj(names::get).toList();
  }

  /** Returns the number that a label denotes, with 1 for true and 0 for false, or NaN. */
  public static double parseNumber(String label) {
    String text = label.strip();
    if (isBoolean(text)) {
      return Boolean.parseBoolean(text) ? 1 : 0;
    }
    return NUMBER.matcher(text).matches() ? Double.parseDouble(text) : Double.NaN;
  }

  public static boolean isBoolean(String label) {
    return "true".equalsIgnoreCase(label) || "false".equalsIgnoreCase(label);
  }

  public static String formatNumber(double value) {
    return Double.isFinite(value)
        ? BigDecimal.valueOf(value).stripTrailingZeros().toPlainString()
        : Double.toString(value);
  }

  /** Sorts by name in natural order (x2 before x10), which is independent of any file's order. */
  public static <T> List<T> sortByName(Collection<T> items, Function<T, String> getName) {
    return items.stream()
        .map(item -> Map.entry(createSortKey(getName.apply(item)), item))
        .sorted(Map.Entry.comparingByKey())
        .map(Map.Entry::getValue)
        .toList();
  }

  private static String createSortKey(String name) {
    String text = NameNormalizer.normalizeName(name);
    if (NUMBER.matcher(text).matches()) {
      text = new BigDecimal(text).stripTrailingZeros().toPlainString();
    }
    // A length prefix makes runs of digits compare by value.
    return DIGITS.matcher(text).replaceAll(run -> 1000 + run.group().length() + run.group())
        + '\0'
        + name;
  }

  /** Formats the first few names, quoted, for a message. */
  public static String formatList(Collection<String> names) {
    int hiddenCount = names.size() - MAX_LISTED_NAMES;
    return names.stream().limit(MAX_LISTED_NAMES).collect(Collectors.joining("', '", "'", "'"))
        + (hiddenCount > 0 ? " and " + hiddenCount + " more" : "");
  }
}
