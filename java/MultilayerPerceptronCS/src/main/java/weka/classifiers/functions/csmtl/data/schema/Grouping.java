package weka.classifiers.functions.csmtl.data.schema;

import java.util.List;

/**
 * How rows are assigned to subjects.
 *
 * @param column the column that names each row's subject; empty to detect subjects, or {@code none}
 * @param ignoredColumns for each training table, a table of the columns that the user excluded from
 *     the inputs, which may still identify subjects; or an empty list
 */
public record Grouping(String column, List<Table> ignoredColumns) {
  public static final String NONE = "none";
  public static final Grouping AUTOMATIC = new Grouping("", List.of());

  public boolean isDisabled() {
    return NONE.equalsIgnoreCase(column);
  }
}
