package weka.classifiers.functions.csmtl.evaluation.result;

import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;
import weka.classifiers.functions.csmtl.model.TextTable;

/**
 * The result of an {@link Experiment}.
 *
 * @param comparisons one for the primary task, or one for each task
 * @param skippedTasks why each of the other tasks could not be tested
 */
public record ExperimentResult(
    List<Comparison> comparisons, boolean hasAllTasks, List<String> skippedTasks) {
  public ExperimentResult {
    comparisons =
        comparisons.stream()
            .sorted(Comparator.comparingDouble(comparison -> -comparison.gain().estimate()))
            .toList();
  }

  /** Returns one line: the verdict, or for all tasks how many have each finding. */
  public String formatVerdict() {
    if (!hasAllTasks) {
      return comparisons.get(0).formatVerdict();
    }
    long helpedCount = comparisons.stream().filter(Comparison::isHelped).count();
    long hurtCount =
        comparisons.stream().filter(comparison -> comparison.gain().isNegative()).count();
    return String.format(
        Locale.ROOT,
        "Of %s, transfer helps %d, hurts %d and makes no clear difference to %d.",
        TextTable.formatCount(comparisons.size(), "task"),
        helpedCount,
        hurtCount,
        comparisons.size() - helpedCount - hurtCount);
  }

  /** Returns the notes that hold for every task, and why any task was skipped. */
  public List<String> getCommonNotes() {
    Stream<String> common =
        comparisons.get(0).summary().notes().stream()
            .filter(
                note ->
                    comparisons.stream().allMatch(other -> other.summary().notes().contains(note)));
    return Stream.concat(common, skippedTasks.stream()).toList();
  }

  /** Returns everything but the predictions, as maps, lists, arrays, strings and numbers. */
  public Map<String, Object> export() {
    if (!hasAllTasks) {
      return ComparisonExporter.export(comparisons.get(0));
    }
    Map<String, Object> parts = new LinkedHashMap<>();
    parts.put("verdict", formatVerdict());
    parts.put("notes", getCommonNotes());
    parts.put("comparisons", comparisons.stream().map(ComparisonExporter::export).toList());
    return parts;
  }

  /** Returns each comparison's text and predictions. */
  public List<Map<String, Object>> exportDetails() {
    return comparisons.stream().map(ComparisonExporter::exportDetails).toList();
  }

  @Override
  public String toString() {
    return hasAllTasks
        ? ComparisonText.formatAllTasks(this)
        : ComparisonText.formatComparison(comparisons.get(0));
  }
}
