package weka.classifiers.functions.csmtl.ui;

import java.util.LinkedHashMap;
import java.util.Map;
import java.util.stream.Collectors;
import weka.classifiers.functions.csmtl.core.Limits;
import weka.classifiers.functions.csmtl.data.schema.NameIndex;
import weka.classifiers.functions.csmtl.model.TextTable;
import weka.core.Attribute;
import weka.core.Instances;

/** Finds the attributes and values of a data set that a user may pick as tasks. */
public final class TaskCandidates {
  private TaskCandidates() {}

  /** Returns whether {@code column} holds labels or only integers. */
  public static boolean canNameTasks(Instances data, Attribute column) {
    return column.isNominal()
        || column.isString()
        || column.type() == Attribute.NUMERIC
            && data.stream().allMatch(row -> row.isMissing(column) || row.value(column) % 1 == 0);
  }

  /**
   * Returns each task's row count, in natural order of the names. The result is empty if {@code
   * column} is null or has too many values, which training reports.
   */
  public static Map<String, Long> countRows(Instances data, Attribute column) {
    Map<String, Long> sorted = new LinkedHashMap<>();
    if (column == null) {
      return sorted;
    }
    Map<String, Long> rowCounts =
        data.stream()
            .filter(row -> !row.isMissing(column))
            .map(
                row ->
                    column.isNumeric()
                        ? NameIndex.formatNumber(row.value(column))
                        : row.stringValue(column))
            .collect(Collectors.groupingBy(name -> name, Collectors.counting()));
    if (rowCounts.size() <= Limits.TASKS) {
      NameIndex.sortByName(rowCounts.keySet(), name -> name)
          .forEach(name -> sorted.put(name, rowCounts.get(name)));
    }
    return sorted;
  }

  /** Returns the text that a list shows for a task. */
  public static String formatTask(String name, long rowCount) {
    return name + "  (" + TextTable.formatCount(rowCount, "row") + ")";
  }
}
