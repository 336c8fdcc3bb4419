package weka.classifiers.functions.csmtl.data.io.values;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** Resolves a column's distinct texts to labels, merging spellings such as Male and male. */
final class LabelParser {
  // With more labels than this, and under two rows for each, a column holds identifiers or free
  // text.
  private static final int MIN_IDENTIFIER_COUNT = 100;
  private static final int MAX_CODE_LENGTH = 4;
  private static final Pattern MIXED_CASE = Pattern.compile("\\p{Ll}\\p{Lu}");
  // Pairs of single letters that abbreviate words, so that their case has no meaning.
  private static final List<Set<String>> ABBREVIATIONS =
      List.of(Set.of("y", "n"), Set.of("m", "f"), Set.of("t", "f"));

  private LabelParser() {}

  /**
   * Returns the label of each cell.
   *
   * @param isDeclared whether codes such as mV and MV are distinct labels instead of an error
   * @param counts the number of rows that have each cell's text
   */
  static List<String> parseLabels(
      List<Cell> cells, List<String> knownLabels, boolean isDeclared, int[] counts) {
    List<String> texts = cells.stream().map(cell -> NameNormalizer.cleanText(cell.text())).toList();
    List<String> labels = NameNormalizer.respell(texts, knownLabels, !isDeclared);
    return labels.size() > MIN_IDENTIFIER_COUNT && labels.size() > IntStream.of(counts).sum() / 2
        ? labels
        : mergeSpellings(labels, cells, new HashSet<>(knownLabels), isDeclared, counts);
  }

  /** Replaces each label with the most frequent one that has the same normalized name. */
  private static List<String> mergeSpellings(
      List<String> labels, List<Cell> cells, Set<String> known, boolean isDeclared, int[] counts) {
    List<String> keys = labels.stream().map(NameNormalizer::normalizeName).toList();
    Set<String> distinctKeys = new HashSet<>(keys);
    if (distinctKeys.size() == keys.size()) {
      return labels;
    }
    boolean areAbbreviations = ABBREVIATIONS.contains(distinctKeys);
    // The last assignment to a key wins: a known label, else the most frequent, else the first.
    Map<String, String> spellings = new HashMap<>();
    IntStream.range(0, labels.size())
        .boxed()
        .sorted(
            Comparator.<Integer, Boolean>comparing(i -> known.contains(labels.get(i)))
                .thenComparingInt(i -> counts[i])
                .thenComparingInt(i -> -i))
        .forEachOrdered(i -> spellings.put(keys.get(i), labels.get(i)));
    List<String> merged = new ArrayList<>(labels);
    for (int i = 0; i < labels.size(); i++) {
      String label = labels.get(i);
      String spelling = spellings.get(keys.get(i));
      if (spelling.equals(label)
          || known.contains(label)
          || !areAbbreviations && NameNormalizer.isCaseSensitive(label)) {
        continue;
      }
      if (!isMixedCaseCode(label) && !isMixedCaseCode(spelling)) {
        merged.set(i, spelling);
      } else if (!isDeclared) {
        throw cells
            .get(i)
            .createError(
                "looks like '%s'. Spell them alike, or declare the column nominal if they differ."
                    .formatted(spelling));
      }
    }
    return merged;
  }

  /** Whether {@code label} is short and has a capital after a small letter, as aB and mV have. */
  private static boolean isMixedCaseCode(String label) {
    return label.length() <= MAX_CODE_LENGTH && MIXED_CASE.matcher(label).find();
  }
}
