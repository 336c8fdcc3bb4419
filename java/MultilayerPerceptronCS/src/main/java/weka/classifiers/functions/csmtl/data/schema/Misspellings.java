package weka.classifiers.functions.csmtl.data.schema;

import java.util.Arrays;
import java.util.List;
import java.util.regex.Pattern;
import weka.classifiers.functions.csmtl.core.InputException;
import weka.classifiers.functions.csmtl.data.io.values.NameNormalizer;

/** Distinguishes a misspelt column from a column that a task really lacks. */
public final class Misspellings {
  private static final Pattern SEPARATORS = Pattern.compile("[^\\p{L}\\p{N}]+");

  /** The number or single letter that distinguishes x1 from x2, and lab_a from lab_b. */
  private static final Pattern SERIES_INDEX =
      Pattern.compile("\\p{N}+|(?<![\\p{L}])\\p{L}(?![\\p{L}\\p{N}])");

  private static final int MIN_LENGTH_FOR_TWO_EDITS = 6;
  private static final int MIN_PREFIX_LENGTH = 3;

  /** Bounds the quadratic search between very wide tables. */
  private static final int MAX_COMPARED_NAMES = 300;

  private Misspellings() {}

  /**
   * Throws if a column that {@code table} lacks resembles one that only it has.
   *
   * @param absent the expected columns that the table lacks
   * @param extra the table's columns that are not expected
   */
  public static void checkNames(Table table, List<String> absent, List<String> extra) {
    for (String expected : absent.subList(0, Math.min(absent.size(), MAX_COMPARED_NAMES))) {
      for (String actual : extra.subList(0, Math.min(extra.size(), MAX_COMPARED_NAMES))) {
        if (areSimilar(
            NameNormalizer.normalizeName(expected), NameNormalizer.normalizeName(actual))) {
          throw new InputException(
              "There is no column '%s' in %s, but there is '%s'. If they are the same, rename it."
                  + " If not, add '%1$s' as an empty column.",
              expected, table.name(), actual);
        }
      }
    }
  }

  static boolean areSimilar(String first, String second) {
    String a = SEPARATORS.matcher(first).replaceAll("");
    String b = SEPARATORS.matcher(second).replaceAll("");
    if (a.equals(b)) {
      return true;
    }
    if (SERIES_INDEX
        .matcher(first)
        .replaceAll("#")
        .equals(SERIES_INDEX.matcher(second).replaceAll("#"))) {
      return false;
    }
    if (Math.min(a.length(), b.length()) >= MIN_PREFIX_LENGTH
        && (a.startsWith(b) || b.startsWith(a))) {
      return true;
    }
    int maxEdits = Math.max(a.length(), b.length()) >= MIN_LENGTH_FOR_TWO_EDITS ? 2 : 1;
    return Math.abs(a.length() - b.length()) <= maxEdits && computeEditDistance(a, b) <= maxEdits;
  }

  /** The optimal string alignment distance: Levenshtein's, with transpositions. */
  private static int computeEditDistance(String a, String b) {
    int[][] distances = new int[a.length() + 1][b.length() + 1];
    Arrays.setAll(distances[0], j -> j);
    for (int i = 1; i <= a.length(); i++) {
      distances[i][0] = i;
      for (int j = 1; j <= b.length(); j++) {
        int substitution = distances[i - 1][j - 1] + (a.charAt(i - 1) == b.charAt(j - 1) ? 0 : 1);
        int best = Math.min(substitution, Math.min(distances[i - 1][j], distances[i][j - 1]) + 1);
        boolean transposed =
            i > 1
                && j > 1
                && a.charAt(i - 1) == b.charAt(j - 2)
                && a.charAt(i - 2) == b.charAt(j - 1);
        distances[i][j] = transposed ? Math.min(best, distances[i - 2][j - 2] + 1) : best;
      }
    }
    return distances[a.length()][b.length()];
  }
}
