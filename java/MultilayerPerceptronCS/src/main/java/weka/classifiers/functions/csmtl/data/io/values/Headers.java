package weka.classifiers.functions.csmtl.data.io.values;

import java.util.List;
import java.util.stream.IntStream;
import weka.core.Attribute;
import weka.core.Instances;

/** List views of WEKA's attribute names and nominal values. */
public final class Headers {
  /** The metadata property that is "true" on a nominal attribute whose type was inferred. */
  public static final String INFERRED_PROPERTY = "csmtl.inferred";

  private Headers() {}

  public static List<String> getNames(Instances header) {
    return IntStream.range(0, header.numAttributes())
        .mapToObj(index -> header.attribute(index).name())
        .toList();
  }

  public static List<String> getLabels(Attribute attribute) {
    return IntStream.range(0, attribute.numValues()).mapToObj(attribute::value).toList();
  }
}
