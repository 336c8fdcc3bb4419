package weka.classifiers.functions.csmtl.data.io.values;

import java.text.ParsePosition;
import java.text.SimpleDateFormat;
import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.time.format.ResolverStyle;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.Date;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Parses CSV dates to UTC epoch milliseconds. An ambiguous day and month is an error. */
final class DateParser {
  static final int SAMPLE_SIZE = 20;

  private static final String MONTH = "(?i:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*+";
  private static final List<DateSyntax> SYNTAXES =
      List.of(
          DateSyntax.of("\\d{4}-\\d\\d?-\\d\\d?", "uuuu-M-d"),
          DateSyntax.of("\\d{4}/\\d\\d?/\\d\\d?", "uuuu/M/d"),
          DateSyntax.of("\\d\\d?\\.\\d\\d?\\.\\d{4}", "d.M.uuuu"),
          DateSyntax.of("\\d\\d\\.\\d\\d\\.\\d\\d", "d.M.uu"),
          DateSyntax.of("\\d\\d?/\\d\\d?/\\d{4}", "d/M/uuuu", "M/d/uuuu"),
          DateSyntax.of("\\d\\d?/\\d\\d?/\\d\\d", "d/M/uu", "M/d/uu"),
          DateSyntax.of("\\d\\d?-\\d\\d?-\\d{4}", "d-M-uuuu", "M-d-uuuu"),
          DateSyntax.of("\\d\\d? " + MONTH + " \\d{4}", "d MMM uuuu", "d MMMM uuuu"),
          DateSyntax.of("\\d\\d?-" + MONTH + "-\\d{4}", "d-MMM-uuuu"),
          DateSyntax.of("\\d\\d?-" + MONTH + "-\\d\\d", "d-MMM-uu"),
          DateSyntax.of(MONTH + " \\d\\d?, \\d{4}", "MMM d, uuuu", "MMMM d, uuuu"));
  private static final Pattern TIME =
      Pattern.compile(
          "(?<hour>\\d\\d?):(?<minute>\\d\\d)(?::(?<second>\\d\\d)(?<fraction>\\.\\d++)?)?"
              + "(?: (?<half>[AaPp])[Mm])? ?(?<zone>.*)");
  // As in SimpleDateFormat, a two-digit year is less than this many years in the future.
  private static final int MAX_FUTURE_YEARS = 20;
  private static final String HINT = " Write dates as 2024-01-31.";

  /** A date pattern, with the DateTimeFormatter patterns that it can stand for. */
  private record DateSyntax(Pattern pattern, List<String> formats) {
    static DateSyntax of(String regex, String... formats) {
      return new DateSyntax(
          Pattern.compile("(" + regex + ")(?:[ T](\\d\\d?:\\d\\d.*))?"), List.of(formats));
    }
  }

  private DateParser() {}

  /** Whether most of {@code sample} looks like dates. */
  static boolean isDateColumn(List<String> sample) {
    return 2 * findSyntaxes(sample).size() > sample.size();
  }

  /** Parses {@code cells} in the format of {@code sample}. */
  static double[] parseDates(List<Cell> cells, List<String> sample) {
    List<DateSyntax> found = findSyntaxes(sample);
    DateSyntax syntax =
        found.stream()
            .max(Comparator.comparingInt(each -> Collections.frequency(found, each)))
            .orElse(SYNTAXES.get(0));
    List<double[]> candidates =
        syntax.formats().stream()
            .map(format -> parseAll(cells, syntax.pattern(), format))
            .sorted(Comparator.comparingLong(DateParser::countFailures))
            .toList();
    double[] best = candidates.get(0);
    for (int i = 0; i < best.length; i++) {
      if (Double.isNaN(best[i])) {
        throw cells.get(i).createError("is not a date, in a column of dates." + HINT);
      }
    }
    for (double[] other : candidates) {
      int index = Arrays.mismatch(best, other);
      if (index >= 0 && countFailures(other) == 0) {
        throw cells.get(index).createError("could have the day or the month first." + HINT);
      }
    }
    return best;
  }

  /** Parses {@code cells} with an ARFF date pattern, or returns empty if any does not match it. */
  static Optional<double[]> parseWithPattern(List<Cell> cells, String pattern) {
    SimpleDateFormat format = DateAttributes.createUtcFormat(pattern);
    double[] values = new double[cells.size()];
    for (int i = 0; i < values.length; i++) {
      String text = cells.get(i).text();
      ParsePosition position = new ParsePosition(0);
      Date date = format.parse(text, position);
      // SimpleDateFormat ignores trailing text, and its yyyy takes 24 for the year 24.
      if (date == null
          || position.getIndex() < text.length()
          || pattern.contains("yyy")
              && Stream.of(text.split("\\D")).allMatch(n -> n.length() < 4)) {
        return Optional.empty();
      }
      values[i] = date.getTime();
    }
    return Optional.of(values);
  }

  private static List<DateSyntax> findSyntaxes(List<String> sample) {
    return sample.stream()
        .filter(text -> !NumberParser.isNumber(text))
        .flatMap(text -> SYNTAXES.stream().filter(s -> s.pattern().matcher(text).matches()))
        .toList();
  }

  private static long countFailures(double[] values) {
    return Arrays.stream(values).filter(Double::isNaN).count();
  }

  private static double[] parseAll(List<Cell> cells, Pattern pattern, String format) {
    DateTimeFormatter formatter =
        new DateTimeFormatterBuilder()
            .parseCaseInsensitive()
            .appendPattern(format)
            .toFormatter(Locale.US)
            .withResolverStyle(ResolverStyle.STRICT);
    LocalDate limit =
        format.contains("uuuu")
            ? LocalDate.MAX
            : LocalDate.now(ZoneOffset.UTC).plusYears(MAX_FUTURE_YEARS);
    SimpleDateFormat zoneFormat = DateAttributes.createUtcFormat("z");
    return IntStream.range(0, cells.size())
        .mapToDouble(i -> parse(pattern.matcher(cells.get(i).text()), formatter, limit, zoneFormat))
        .toArray();
  }

  /** Returns NaN for an invalid date. A date after {@code limit} moves to the previous century. */
  private static double parse(
      Matcher parts, DateTimeFormatter formatter, LocalDate limit, SimpleDateFormat zoneFormat) {
    if (!parts.matches()) {
      return Double.NaN;
    }
    try {
      LocalDate date = LocalDate.parse(parts.group(1), formatter);
      double midnight = 86_400_000.0 * date.minusYears(date.isAfter(limit) ? 100 : 0).toEpochDay();
      return midnight + (parts.group(2) == null ? 0 : parseTime(parts.group(2), zoneFormat));
    } catch (DateTimeException e) {
      return Double.NaN;
    }
  }

  /** Returns the milliseconds after midnight UTC, or NaN. */
  private static double parseTime(String text, SimpleDateFormat zoneFormat) {
    Matcher time = TIME.matcher(text);
    if (!time.matches()) {
      return Double.NaN;
    }
    int hour = Integer.parseInt(time.group("hour"));
    if (time.group("half") != null) {
      if (hour > 12) {
        return Double.NaN;
      }
      hour = hour % 12 + ("p".equalsIgnoreCase(time.group("half")) ? 12 : 0);
    }
    int second = Integer.parseInt(Objects.requireNonNullElse(time.group("second"), "0"));
    double fraction = Double.parseDouble(Objects.requireNonNullElse(time.group("fraction"), "0"));
    LocalTime local = LocalTime.of(hour, Integer.parseInt(time.group("minute")), second);
    return 1000.0 * local.toSecondOfDay()
        + Math.floor(1e6 * fraction + 1e-6) / 1000
        - parseZoneOffset(time.group("zone"), zoneFormat);
  }

  /** Returns the offset from UTC in milliseconds, or NaN. */
  private static double parseZoneOffset(String zone, SimpleDateFormat zoneFormat) {
    if (zone.isEmpty()) {
      return 0;
    }
    if ("Z".equals(zone) || zone.startsWith("+") || zone.startsWith("-")) {
      return 1000.0 * ZoneOffset.of(zone).getTotalSeconds();
    }
    // A zone name parses to midnight of 1970-01-01 in that zone.
    ParsePosition position = new ParsePosition(0);
    Date epoch = zoneFormat.parse(zone, position);
    return epoch == null || position.getIndex() < zone.length() ? Double.NaN : -epoch.getTime();
  }
}
