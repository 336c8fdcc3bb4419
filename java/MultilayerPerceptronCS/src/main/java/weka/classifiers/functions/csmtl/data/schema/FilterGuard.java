package weka.classifiers.functions.csmtl.data.schema;

import java.util.ArrayList;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import weka.classifiers.functions.csmtl.core.InputException;

/**
 * Refuses tables that would bypass a filter which changed the primary table's values. A classifier
 * has no access to the filters before it, but each appends its class name to the relation name.
 */
final class FilterGuard {
  private static final Pattern FILTER = Pattern.compile("weka\\.filters\\.([a-z]+\\.)*[A-Z]\\w*");
  private static final Pattern COLUMN_REMOVING_FILTER =
      Pattern.compile(".*\\.attribute\\.(Remove\\w*|Reorder|AttributeSelection)");
  private static final Pattern VALUE_PRESERVING_FILTER =
      Pattern.compile(
          ".*\\.(instance\\.\\w+|AllFilter|MultiFilter|RenameRelation|ClassAssigner|ClassOrder"
              + "|SortLabels|SwapValues|AddValues|NumericToNominal|StringToNominal)|"
              + COLUMN_REMOVING_FILTER.pattern());

  private FilterGuard() {}

  static void checkFilters(Table primary, Table other) {
    List<String> otherFilters = new ArrayList<>(listFilters(other).toList());
    for (String filter : listFilters(primary).toList()) {
      if (!otherFilters.remove(filter) && !VALUE_PRESERVING_FILTER.matcher(filter).matches()) {
        throw new InputException(
            "The filter %s changed the primary rows but not those of %s. Put all tasks in one"
                + " table and name its task attribute, so that the filter sees every row. If both"
                + " were filtered alike, take the filter out of the primary's relation name.",
            filter.substring(filter.lastIndexOf('.') + 1), other.name());
      }
    }
  }

  static boolean hasRemovedColumns(Table table) {
    return listFilters(table).anyMatch(COLUMN_REMOVING_FILTER.asMatchPredicate());
  }

  private static Stream<String> listFilters(Table table) {
    return FILTER.matcher(table.header().relationName()).results().map(MatchResult::group);
  }
}
