package weka.classifiers.functions.csmtl.command;

import java.io.File;
import java.lang.reflect.Method;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import weka.classifiers.functions.csmtl.core.InputException;
import weka.core.Option;
import weka.core.OptionMetadata;

/** Lists, reads and writes the options that {@link Flag} declares. */
public final class Flags {
  private static final int HELP_WIDTH = 72;

  private static final ClassValue<List<Property>> PROPERTIES =
      new ClassValue<>() {
        @Override
        protected List<Property> computeValue(Class<?> type) {
          try {
            Object defaultInstance = type.getConstructor().newInstance();
            List<Property> properties = new ArrayList<>();
            // The beans Introspector would add 10% to a short command's time.
            for (Method setter : type.getMethods()) {
              if (setter.getName().startsWith("set") && setter.isAnnotationPresent(Flag.class)) {
                Method getter = type.getMethod(setter.getName().replaceFirst("set", "get"));
                properties.add(new Property(getter, setter, invokeMethod(getter, defaultInstance)));
              }
            }
            properties.sort(Comparator.comparingInt(p -> p.getMetadata().displayOrder()));
            return properties;
          } catch (ReflectiveOperationException e) {
            throw new IllegalStateException(e);
          }
        }
      };

  private record Property(Method getter, Method setter, Object defaultValue) {
    OptionMetadata getMetadata() {
      return setter.getAnnotation(OptionMetadata.class);
    }

    String getName() {
      return "-" + setter.getAnnotation(Flag.class).value();
    }

    List<String> getNames() {
      String alias = setter.getAnnotation(Flag.class).alias();
      return alias.isEmpty() ? List.of(getName()) : List.of("-" + alias, getName());
    }

    Class<?> getType() {
      return getter.getReturnType();
    }
  }

  private Flags() {}

  public static List<Option> listOptions(Object owner) {
    List<Option> options = new ArrayList<>();
    for (Property property : PROPERTIES.get(owner.getClass())) {
      boolean isSwitch = property.getType() == boolean.class;
      String help = property.getMetadata().description();
      if (isSwitch && (boolean) property.defaultValue()) {
        help = "Turns this off: " + help;
      } else if (!isSwitch && !formatValues(property.defaultValue()).isEmpty()) {
        help += " (default " + property.defaultValue() + ")";
      }
      String value =
          property.defaultValue() instanceof Number
              ? " <number>"
              : property.getType() == String.class ? " <text>" : " <file>";
      options.add(
          new Option(
              help.replaceAll("(.{1," + HELP_WIDTH + "})( +|$)", "\t$1\n").stripTrailing(),
              property.getName().substring(1),
              isSwitch ? 0 : 1,
              String.join(", ", property.getNames()) + (isSwitch ? "" : value)));
    }
    return options;
  }

  public static List<String> formatOptions(Object owner) {
    List<String> options = new ArrayList<>();
    for (Property property : PROPERTIES.get(owner.getClass())) {
      Object value = invokeMethod(property.getter(), owner);
      if (property.getType() != boolean.class) {
        formatValues(value).forEach(text -> options.addAll(List.of(property.getName(), text)));
      } else if (!value.equals(property.defaultValue())) {
        options.add(property.getName());
      }
    }
    return options;
  }

  private static List<String> formatValues(Object value) {
    Stream<?> elements = value instanceof File[] files ? Arrays.stream(files) : Stream.of(value);
    return elements.map(String::valueOf).filter(text -> !text.isEmpty()).toList();
  }

  /** Sets every option, to its default if absent, and blanks the consumed elements. */
  public static void parseOptions(Object owner, String[] options) {
    List<Property> properties = PROPERTIES.get(owner.getClass());
    Map<Property, List<String>> valuesByProperty = new IdentityHashMap<>();
    for (int i = 0; i < options.length && !options[i].equals("--"); i++) {
      for (Property property : properties) {
        if (property.getNames().contains(options[i])) {
          List<String> rawValues =
              valuesByProperty.computeIfAbsent(property, unused -> new ArrayList<>());
          rawValues.add(property.getType() == boolean.class ? "" : consumeValue(options, i));
          options[i] = "";
        }
      }
    }
    for (Property property : properties) {
      List<String> rawValues = valuesByProperty.get(property);
      invokeMethod(
          property.setter(),
          owner,
          rawValues == null ? property.defaultValue() : parseValue(property, rawValues));
    }
  }

  /** Blanks and returns the value of the option at {@code index}. */
  static String consumeValue(String[] options, int index) {
    if (index + 1 == options.length) {
      throw new InputException("The option %s needs a value.", options[index]);
    }
    String value = options[index + 1];
    options[index + 1] = "";
    return value;
  }

  private static Object parseValue(Property property, List<String> rawValues) {
    Class<?> type = property.getType();
    if (type == File[].class) {
      return rawValues.stream().map(File::new).toArray(File[]::new);
    }
    if (type == boolean.class) {
      return !(boolean) property.defaultValue();
    }
    if (rawValues.size() > 1) {
      throw new InputException("The option %s is given more than once.", property.getName());
    }
    String text = rawValues.get(0);
    if (!type.isPrimitive()) {
      return type == File.class ? new File(text) : text;
    }
    try {
      BigDecimal number = new BigDecimal(text.strip());
      // A search over options writes whole numbers as 5.0.
      return type == int.class ? (Object) number.intValueExact() : (Object) number.doubleValue();
    } catch (NumberFormatException | ArithmeticException e) {
      throw new InputException(
          "The option %s needs a %s, not '%s'.",
          property.getName(), type == int.class ? "whole number below 2^31" : "number", text);
    }
  }

  private static Object invokeMethod(Method method, Object owner, Object... values) {
    try {
      return method.invoke(owner, values);
    } catch (ReflectiveOperationException e) {
      throw e.getCause() instanceof RuntimeException cause ? cause : new IllegalStateException(e);
    }
  }
}
