package weka.classifiers.functions.csmtl.persistence;

import com.grack.nanojson.JsonArray;
import com.grack.nanojson.JsonObject;
import com.grack.nanojson.JsonParser;
import com.grack.nanojson.JsonParserException;
import com.grack.nanojson.JsonWriter;
import java.lang.reflect.Array;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.zip.CRC32;
import weka.classifiers.functions.csmtl.core.InputException;
import weka.classifiers.functions.csmtl.core.Limits;
import weka.classifiers.functions.csmtl.core.ModelNode;
import weka.classifiers.functions.csmtl.core.OrderedMap;
import weka.classifiers.functions.csmtl.model.FittedModel;

/**
 * Converts a {@link ModelNode} to the bytes of model format 3 and back. All numbers are
 * little-endian.
 *
 * <pre>
 * int32   CRC-32 of everything that follows
 * int32   format version
 * int32   manifest length
 * bytes   manifest: UTF-8 JSON, with {"type": ..., "version": ..., fields} for a node
 *         and {"f64": [shape]}, {"f32": [length]} or {"i32": [length]} for a numeric field
 * bytes   the numeric fields' values, in the manifest's order
 * </pre>
 */
public final class NodeCodec {
  private static final int HEADER_BYTES = 3 * Integer.BYTES;

  private NodeCodec() {}

  public static byte[] encode(ModelNode root) {
    List<Object> arrays = new ArrayList<>();
    byte[] manifest = JsonWriter.string(toJson(root, arrays)).getBytes(StandardCharsets.UTF_8);
    long size =
        HEADER_BYTES + manifest.length + arrays.stream().mapToLong(NodeCodec::getByteCount).sum();
    Limits.check(size, Limits.FILE_BYTES - HEADER_BYTES, "bytes in the model");
    ByteBuffer buffer = ByteBuffer.allocate((int) size).order(ByteOrder.LITTLE_ENDIAN);
    buffer.putInt(0).putInt(FittedModel.FORMAT).putInt(manifest.length).put(manifest);
    for (Object array : arrays) {
      if (array instanceof double[] doubles) {
        buffer.asDoubleBuffer().put(doubles);
      } else if (array instanceof float[] floats) {
        buffer.asFloatBuffer().put(floats);
      } else {
        buffer.asIntBuffer().put((int[]) array);
      }
      buffer.position(buffer.position() + (int) getByteCount(array));
    }
    return buffer.putInt(0, computeChecksum(buffer.array())).array();
  }

  private static long getByteCount(Object array) {
    return (array instanceof double[] ? 8L : 4L) * Array.getLength(array);
  }

  private static int computeChecksum(byte[] bytes) {
    CRC32 checksum = new CRC32();
    checksum.update(bytes, Integer.BYTES, bytes.length - Integer.BYTES);
    return (int) checksum.getValue();
  }

  private static Object toJson(Object value, List<Object> arrays) {
    if (value instanceof ModelNode node) {
      Map<String, Object> object =
          OrderedMap.of("type", node.getType(), "version", node.getVersion());
      for (Map.Entry<String, Object> field : node.getFields().entrySet()) {
        object.put(field.getKey(), toJson(field.getValue(), arrays));
      }
      return object;
    } else if (value instanceof List<?> list) {
      List<Object> items = new ArrayList<>(list.size());
      for (Object item : list) {
        items.add(toJson(item, arrays));
      }
      return items;
    } else if (value instanceof Double number) {
      arrays.add(new double[] {number});
      return Map.of("f64", List.of());
    } else if (value instanceof double[][] matrix) {
      Collections.addAll(arrays, (Object[]) matrix);
      return Map.of("f64", List.of(matrix.length, matrix.length == 0 ? 0 : matrix[0].length));
    } else if (value != null && value.getClass().isArray()) {
      arrays.add(value);
      String type = value instanceof double[] ? "f64" : value instanceof float[] ? "f32" : "i32";
      return Map.of(type, List.of(Array.getLength(value)));
    }
    return value;
  }

  public static ModelNode decode(byte[] bytes) {
    ByteBuffer buffer = ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN);
    if (bytes.length < HEADER_BYTES || buffer.getInt() != computeChecksum(bytes)) {
      throw new InputException("it is damaged: its checksum does not match");
    }
    int format = buffer.getInt();
    if (format > FittedModel.FORMAT) {
      throw new InputException(
          "it has format version %d, so it needs a later release of this package", format);
    }
    try {
      int length = buffer.getInt();
      String manifest = new String(bytes, HEADER_BYTES, length, StandardCharsets.UTF_8);
      return (ModelNode)
          fromJson(JsonParser.object().from(manifest), buffer.position(HEADER_BYTES + length));
    } catch (JsonParserException | RuntimeException e) {
      throw new InputException("it is damaged: its manifest is invalid");
    }
  }

  private static Object fromJson(Object json, ByteBuffer buffer) {
    if (json instanceof JsonArray array) {
      array.replaceAll(item -> fromJson(item, buffer));
      return array;
    }
    if (!(json instanceof JsonObject object)) {
      return json;
    }
    if (!object.has("type")) {
      String type = object.keySet().iterator().next();
      return readArray(type, object.getArray(type), buffer);
    }
    ModelNode node =
        new ModelNode((String) object.remove("type"), (Integer) object.remove("version"));
    for (Map.Entry<String, Object> field : object.entrySet()) {
      node.put(field.getKey(), fromJson(field.getValue(), buffer));
    }
    return node;
  }

  private static Object readArray(String type, JsonArray shape, ByteBuffer buffer) {
    if (shape.isEmpty()) {
      return buffer.getDouble();
    }
    if (shape.size() == 1) {
      return readVector(type, shape.getInt(0), buffer);
    }
    double[][] matrix = new double[Objects.checkIndex(shape.getInt(0), buffer.capacity())][];
    for (int i = 0; i < matrix.length; i++) {
      matrix[i] = (double[]) readVector(type, shape.getInt(1), buffer);
    }
    return matrix;
  }

  private static Object readVector(String type, int length, ByteBuffer buffer) {
    // Slicing checks the length before anything is allocated.
    int byteCount = Math.multiplyExact(length, "f64".equals(type) ? 8 : 4);
    ByteBuffer slice = buffer.slice(buffer.position(), byteCount).order(ByteOrder.LITTLE_ENDIAN);
    buffer.position(buffer.position() + byteCount);
    if ("f64".equals(type)) {
      double[] doubles = new double[length];
      slice.asDoubleBuffer().get(doubles);
      return doubles;
    }
    if ("f32".equals(type)) {
      float[] floats = new float[length];
      slice.asFloatBuffer().get(floats);
      return floats;
    }
    int[] ints = new int[length];
    slice.asIntBuffer().get(ints);
    return ints;
  }
}
