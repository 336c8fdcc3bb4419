package weka.classifiers.functions.csmtl.evaluation;

import java.util.List;
import weka.classifiers.functions.csmtl.data.schema.Grouping;
import weka.classifiers.functions.csmtl.data.schema.Table;

/**
 * What decides the test rows, other than random folds.
 *
 * @param timeColumn a column of dates or numbers, so that only earlier rows train; or empty
 * @param ignoredColumns columns of the tables that are not inputs
 * @param test a table of test rows, in place of folds; or null
 * @param ignoredTestColumns the test table's entry of {@link Grouping#ignoredColumns}, or null
 */
public record SplitOptions(
    String timeColumn, List<String> ignoredColumns, Table test, Table ignoredTestColumns) {
  public static final SplitOptions RANDOM = new SplitOptions("", List.of(), null, null);
}
