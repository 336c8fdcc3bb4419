package weka.classifiers.functions.csmtl.data.io.values;

import java.lang.reflect.Field;
import java.text.SimpleDateFormat;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.Date;
import java.util.GregorianCalendar;
import java.util.Locale;
import java.util.TimeZone;
import weka.core.Attribute;
import weka.core.DateAttributeInfo;

/**
 * Makes dates independent of the JVM's time zone and locale.
 *
 * <p>A model's value for a date is the epoch milliseconds of the date as written, taken as UTC.
 * WEKA's loaders parse in the default time zone, so their values need {@link #toUtc}.
 */
public final class DateAttributes {
  public static final String ISO_PATTERN = "yyyy-MM-dd'T'HH:mm:ss";

  // WEKA has no accessor for an attribute's SimpleDateFormat.
  private static final Field ATTRIBUTE_INFO = openField(Attribute.class, "m_AttributeInfo");
  private static final Field DATE_FORMAT = openField(DateAttributeInfo.class, "m_DateFormat");
  private static final TimeZone UTC = TimeZone.getTimeZone("UTC");

  private DateAttributes() {}

  /** Creates a date attribute that parses and formats in UTC. A null pattern means ISO 8601. */
  public static Attribute create(String name, String pattern) {
    Attribute attribute = new Attribute(name, pattern);
    useUtc(attribute);
    return attribute;
  }

  /** Converts a value of {@code attribute} to a model's value. NaN and non-dates are unchanged. */
  public static double toUtc(Attribute attribute, double value) {
    TimeZone zone = getImplicitZone(attribute);
    return zone == null ? value : value + zone.getOffset((long) value);
  }

  /** The inverse of {@link #toUtc}. */
  public static double fromUtc(Attribute attribute, double value) {
    TimeZone zone = getImplicitZone(attribute);
    if (zone == null) {
      return value;
    }
    LocalDateTime time =
        LocalDateTime.ofInstant(Instant.ofEpochMilli((long) value), ZoneOffset.UTC);
    long estimate = time.atZone(zone.toZoneId()).toInstant().toEpochMilli();
    // TimeZone and ZoneId disagree before 1900, and SimpleDateFormat uses TimeZone.
    return value - zone.getOffset(estimate);
  }

  /** Creates a strict format with UTC, English names and the proleptic Gregorian calendar. */
  static SimpleDateFormat createUtcFormat(String pattern) {
    GregorianCalendar calendar = new GregorianCalendar((TimeZone) UTC.clone(), Locale.US);
    calendar.setGregorianChange(new Date(Long.MIN_VALUE));
    calendar.setLenient(false);
    SimpleDateFormat format = new SimpleDateFormat(pattern, Locale.US);
    format.setCalendar(calendar);
    return format;
  }

  /** Replaces the format of a date attribute with that of {@link #createUtcFormat}. */
  public static void useUtc(Attribute attribute) {
    SimpleDateFormat format = createUtcFormat(attribute.getDateFormat());
    try {
      DATE_FORMAT.set(ATTRIBUTE_INFO.get(attribute), format);
    } catch (IllegalAccessException e) {
      throw new IllegalStateException(e);
    }
  }

  /** The zone that parsing assumed, or null if it is UTC or each value names its own. */
  private static TimeZone getImplicitZone(Attribute attribute) {
    if (!attribute.isDate()) {
      return null;
    }
    try {
      SimpleDateFormat format = (SimpleDateFormat) DATE_FORMAT.get(ATTRIBUTE_INFO.get(attribute));
      TimeZone zone = format.getTimeZone();
      return UTC.getID().equals(zone.getID()) || hasZoneField(format.toPattern()) ? null : zone;
    } catch (IllegalAccessException e) {
      throw new IllegalStateException(e);
    }
  }

  private static boolean hasZoneField(String pattern) {
    boolean quoted = false;
    for (int i = 0; i < pattern.length(); i++) {
      quoted ^= pattern.charAt(i) == '\'';
      if (!quoted && "zZX".indexOf(pattern.charAt(i)) >= 0) {
        return true;
      }
    }
    return false;
  }

  private static Field openField(Class<?> owner, String name) {
    try {
      Field field = owner.getDeclaredField(name);
      field.setAccessible(true);
      return field;
    } catch (NoSuchFieldException e) {
      throw new IllegalStateException("This version of WEKA has no field " + name, e);
    }
  }
}
