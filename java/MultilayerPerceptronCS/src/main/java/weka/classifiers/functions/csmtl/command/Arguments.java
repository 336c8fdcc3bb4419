package weka.classifiers.functions.csmtl.command;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;

/** A command line that can be searched and rewritten. */
final class Arguments {
  private final List<String> tokens;

  Arguments(String... tokens) {
    this.tokens = new ArrayList<>(List.of(tokens));
  }

  boolean hasOption(String name) {
    return tokens.contains(name);
  }

  /** Returns the value of each occurrence of an option. */
  List<String> getValues(String name) {
    String[] copy = toArray();
    List<String> values = new ArrayList<>();
    for (int i = 0; i < copy.length; i++) {
      if (copy[i].equals(name)) {
        values.add(Flags.consumeValue(copy, i));
      }
    }
    return values;
  }

  Optional<String> getValue(String name) {
    List<String> values = getValues(name);
    return values.isEmpty() ? Optional.empty() : Optional.of(values.get(0));
  }

  void renameOption(String from, String to) {
    Collections.replaceAll(tokens, from, to);
  }

  void setValue(String name, String value) {
    tokens.set(tokens.indexOf(name) + 1, value);
  }

  void addOption(String name, String value) {
    tokens.addAll(0, List.of(name, value));
  }

  void removeOption(String name) {
    for (int index = tokens.indexOf(name); index >= 0; index = tokens.indexOf(name)) {
      tokens.subList(index, Math.min(index + 2, tokens.size())).clear();
    }
  }

  String[] toArray() {
    return tokens.toArray(new String[0]);
  }
}
