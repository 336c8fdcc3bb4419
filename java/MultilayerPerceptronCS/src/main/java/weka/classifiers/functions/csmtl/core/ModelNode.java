package weka.classifiers.functions.csmtl.core;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * One part of a stored model: a type tag, a version and named fields. A field is null, a Boolean,
 * Integer, Double or String, an int[], float[] or double[], a rectangular double[][], a node, or a
 * list of those. The getters throw an {@link InputException} if a field is missing or malformed.
 */
public final class ModelNode {
  private final String type;
  private final int version;
  private final Map<String, Object> fields = new LinkedHashMap<>();

  public ModelNode(String type, int version) {
    this.type = type;
    this.version = version;
  }

  public String getType() {
    return type;
  }

  public int getVersion() {
    return version;
  }

  public Map<String, Object> getFields() {
    return fields;
  }

  public ModelNode put(String name, Object value) {
    fields.put(name, value);
    return this;
  }

  public void requireType(String expectedType, int maxVersion) {
    if (!type.equals(expectedType) || version > maxVersion) {
      throw createUnknownTypeError();
    }
  }

  public InputException createUnknownTypeError() {
    return new InputException(
        "it holds a '%s' of version %d, which needs a later release of this package",
        type, version);
  }

  /** Throws an error that names the field unless {@code valid} is true. */
  public void require(boolean valid, String name) {
    if (!valid) {
      throw new InputException("it is damaged: the field '%s' of a '%s' is invalid", name, type);
    }
  }

  public boolean has(String name) {
    return fields.get(name) != null;
  }

  public <T> T get(String name, Class<T> valueType) {
    Object value = fields.get(name);
    require(valueType.isInstance(value), name);
    return valueType.cast(value);
  }

  public boolean getBoolean(String name) {
    return get(name, Boolean.class);
  }

  public int getInt(String name) {
    return get(name, Integer.class);
  }

  public double getDouble(String name) {
    return get(name, Double.class);
  }

  public String getString(String name) {
    return get(name, String.class);
  }

  public ModelNode getNode(String name) {
    return get(name, ModelNode.class);
  }

  public int[] getInts(String name, int length) {
    int[] values = get(name, int[].class);
    require(values.length == length, name);
    return values;
  }

  /** Returns an array whose values are in [0, bound). */
  public int[] getIndices(String name, int bound) {
    int[] values = get(name, int[].class);
    for (int value : values) {
      require(value >= 0 && value < bound, name);
    }
    return values;
  }

  public double[] getDoubles(String name, int length) {
    double[] values = get(name, double[].class);
    require(values.length == length, name);
    return values;
  }

  /** Returns a matrix; a negative {@code rowCount} accepts any number of rows. */
  public double[][] getMatrix(String name, int rowCount, int columnCount) {
    double[][] rows = get(name, double[][].class);
    require(rowCount < 0 || rows.length == rowCount, name);
    require(rows.length == 0 || rows[0].length == columnCount, name);
    return rows;
  }

  public <T> List<T> getList(String name, Class<T> itemType) {
    List<T> items = new ArrayList<>();
    for (Object item : get(name, List.class)) {
      require(itemType.isInstance(item), name);
      items.add(itemType.cast(item));
    }
    return items;
  }

  public List<ModelNode> getNodes(String name) {
    return getList(name, ModelNode.class);
  }

  public List<ModelNode> getNodes(String name, int count) {
    List<ModelNode> nodes = getNodes(name);
    require(nodes.size() == count, name);
    return nodes;
  }
}
