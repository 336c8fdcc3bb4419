package weka.classifiers.functions.csmtl.data.io.values;

import java.math.BigDecimal;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.text.Normalizer;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.regex.Pattern;
import weka.core.Attribute;
import weka.core.Instances;

/** Matches column names and labels to known ones despite differences in case or number format. */
public final class NameNormalizer {
  private static final Set<String> MISSING_VALUES =
      Set.of("", "?", "NA", "N/A", "n/a", "#N/A", "NaN", "nan", "NULL", "null");
  private static final Pattern BYTE_ORDER_MARK =
      Pattern.compile("^(\uFEFF|" + Pattern.quote(decodeAsWeka("\uFEFF")) + ")");
  private static final Pattern CASE_SENSITIVE = Pattern.compile(".?|(?:(.)\\1){1,20}");
  private static final Pattern NUMBER =
      Pattern.compile("[-+]?(?:\\d++[.,]?\\d*+|[.,]\\d++)(?:[eE][-+]?\\d{1,4})?");
  private static final Map<String, BigDecimal> BOOLEANS =
      Map.of("false", BigDecimal.ZERO, "true", BigDecimal.ONE);

  private NameNormalizer() {}

  /** Whether a CSV cell with this text is a missing value. */
  public static boolean isMissingValue(String text) {
    // Most cells are numbers, and the first test avoids hashing them.
    return (text.isEmpty() || !Character.isDigit(text.charAt(text.length() - 1)))
        && MISSING_VALUES.contains(text);
  }

  /** Returns the key under which two spellings count as one name. */
  public static String normalizeName(String text) {
    // WEKA's CSVLoader leaves a byte-order mark in the first column's name.
    boolean hasNoMark = text.isEmpty() || text.charAt(0) < 0x80;
    String key = hasNoMark ? text : BYTE_ORDER_MARK.matcher(text).replaceFirst("");
    key = Normalizer.normalize(key, Normalizer.Form.NFKC).strip();
    return key.substring(0, key.length() - (key.endsWith(".") ? 1 : 0)).toLowerCase(Locale.ROOT);
  }

  /**
   * Replaces each text in {@code found} with the one text in {@code known} that it matches, if any.
   * An exact match has priority, then an equal normalized name, then an equal number, with true as
   * 1 and false as 0.
   */
  public static List<String> respell(List<String> found, Collection<String> known) {
    return respell(found, known, true);
  }

  /** Without {@code matchFractions} only integers match by value, so 1.10 is not 1.1. */
  public static List<String> respell(
      List<String> found, Collection<String> known, boolean matchFractions) {
    Set<String> exact = new HashSet<>(known);
    if (exact.isEmpty() || exact.containsAll(found)) {
      return found;
    }
    Map<String, String> knownByName = indexUnique(exact, NameNormalizer::normalizeName);
    Map<BigDecimal, String> knownByValue = indexUnique(exact, NameNormalizer::parseValue);
    // If found has both Aa and AA, or both 1.1 and 1.10, it distinguishes them.
    Set<String> distinct = new HashSet<>(found);
    Map<String, String> foundByName = indexUnique(distinct, NameNormalizer::normalizeName);
    Map<BigDecimal, String> foundByValue = indexUnique(distinct, NameNormalizer::parseValue);
    Map<String, String> foundByDecoding = indexUnique(distinct, NameNormalizer::decodeAsWeka);
    return found.stream()
        .map(
            text -> {
              if (exact.contains(text)) {
                return text;
              }
              String key = normalizeName(text);
              if (knownByName.containsKey(key)
                  && (foundByName.containsKey(key) || !isCaseSensitive(text))) {
                return knownByName.get(key);
              }
              String decoded = decodeAsWeka(text);
              if (!decoded.equals(text) && foundByDecoding.containsKey(decoded)) {
                return knownByName.getOrDefault(normalizeName(decoded), text);
              }
              BigDecimal value = parseValue(text);
              boolean matchesByValue =
                  value != null
                      && (value.scale() <= 0 || matchFractions && foundByValue.containsKey(value));
              return matchesByValue ? knownByValue.getOrDefault(value, text) : text;
            })
        .toList();
  }

  /** Removes the formula guard, and normalizes line breaks to LF and characters to NFC. */
  public static String cleanText(String text) {
    String lines = text.replace("\r\n", "\n").replace('\r', '\n');
    return Normalizer.normalize(FormulaGuard.unescape(lines), Normalizer.Form.NFC);
  }

  /** Whether {@code label} is a single letter or a genotype such as AaBb. */
  static boolean isCaseSensitive(String label) {
    return CASE_SENSITIVE.matcher(normalizeName(label)).matches();
  }

  /** Renames the attributes and labels of {@code data} to their spelling in {@code header}. */
  public static void respellHeader(Instances data, Instances header, Set<String> declaredNominal) {
    List<String> names = respell(Headers.getNames(data), Headers.getNames(header));
    Set<String> usedNames = new HashSet<>(Headers.getNames(data));
    for (int i = 0; i < names.size(); i++) {
      boolean matchFractions = !declaredNominal.contains(data.attribute(i).name());
      if (usedNames.add(names.get(i))) {
        data.renameAttribute(i, names.get(i));
      }
      Attribute known = header.attribute(names.get(i));
      if (known != null && known.isNominal() && data.attribute(i).isNominal()) {
        List<String> labels =
            respell(Headers.getLabels(data.attribute(i)), Headers.getLabels(known), matchFractions);
        for (int j = 0; j < labels.size(); j++) {
          if (data.attribute(i).indexOfValue(labels.get(j)) < 0) {
            data.renameAttributeValue(i, j, labels.get(j));
          }
        }
      }
    }
  }

  /** Returns the elements of {@code names} that match an element of {@code requested}. */
  public static Set<String> selectNames(List<String> names, Collection<String> requested) {
    Set<String> selected = new HashSet<>(requested);
    Set<String> unmatched = new HashSet<>(requested);
    selected.retainAll(new HashSet<>(names));
    unmatched.removeAll(selected);
    List<String> matches = respell(names, unmatched);
    for (int i = 0; i < names.size(); i++) {
      if (unmatched.contains(matches.get(i))) {
        selected.add(names.get(i));
      }
    }
    return selected;
  }

  /** Returns the number without trailing zeros, or null. */
  private static BigDecimal parseValue(String text) {
    String stripped = text.strip();
    return NUMBER.matcher(stripped).matches()
        ? new BigDecimal(stripped.replace(',', '.')).stripTrailingZeros()
        : BOOLEANS.get(stripped.toLowerCase(Locale.ROOT));
  }

  /** The Explorer decodes the primary's file in the default charset, even if it is UTF-8. */
  private static String decodeAsWeka(String text) {
    return new String(text.getBytes(StandardCharsets.UTF_8), Charset.defaultCharset());
  }

  /** Maps each key that exactly one text has to that text. */
  private static <K> Map<K, String> indexUnique(Set<String> texts, Function<String, K> getKey) {
    Map<K, String> textsByKey = new HashMap<>();
    Set<K> ambiguous = new HashSet<>();
    for (String text : texts) {
      K key = getKey.apply(text);
      if (key != null && textsByKey.put(key, text) != null) {
        ambiguous.add(key);
      }
    }
    textsByKey.keySet().removeAll(ambiguous);
    return textsByKey;
  }
}
