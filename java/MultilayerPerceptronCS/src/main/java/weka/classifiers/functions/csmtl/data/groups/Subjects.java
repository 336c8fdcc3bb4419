package weka.classifiers.functions.csmtl.data.groups;

import java.util.Arrays;
import java.util.List;
import java.util.Locale;

/**
 * The subject of each row.
 *
 * @param groups for each row, the index of the first row of its subject; null if no two rows share
 *     a subject
 * @param reasons for each rule that joined rows, what those rows have in common
 */
public record Subjects(int[] groups, List<String> reasons) {
  static final Subjects NONE = new Subjects(null, List.of());

  /** Returns one sentence on what was grouped, or an empty string. */
  public String describe() {
    if (groups == null) {
      return "";
    }
    int[] sizes = new int[groups.length];
    Arrays.stream(groups).forEach(group -> sizes[group]++);
    long subjectCount = Arrays.stream(sizes).filter(size -> size > 1).count();
    return String.format(
        Locale.ROOT,
        "%,d rows were grouped into %,d subject%s, as they have %s.",
        Arrays.stream(sizes).filter(size -> size > 1).sum(),
        subjectCount,
        subjectCount == 1 ? "" : "s",
        String.join(", or ", reasons));
  }
}
