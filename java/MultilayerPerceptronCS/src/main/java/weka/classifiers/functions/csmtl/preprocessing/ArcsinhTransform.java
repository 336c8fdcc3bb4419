package weka.classifiers.functions.csmtl.preprocessing;

import java.util.Arrays;
import java.util.Optional;
import java.util.function.DoubleUnaryOperator;
import java.util.stream.IntStream;
import weka.classifiers.functions.csmtl.core.Limits;
import weka.classifiers.functions.csmtl.math.SpecialFunctions;

/**
 * The transform z = asinh((x - centre) / scale), which is logarithmic far from the centre and,
 * unlike the logarithm, defined for every x (Burbidge, Magee and Robb, 1988).
 *
 * @param scaler holds the centre and the scale
 */
public record ArcsinhTransform(StandardScaler scaler) {
  private static final int MIN_DISTINCT_VALUES = 5;

  /** The smallest scale, in standard deviations. */
  private static final double MIN_RELATIVE_SCALE = 1.0 / 256;

  /** Keeps the square of an argument finite. */
  private static final double MAX_ARGUMENT = 1e100;

  /**
   * Fits the transform under which the groups are closest to normal with one variance. It maximizes
   * the profile log likelihood of Box and Cox (1964), per value: mean(log dz/dx) - log(variance of
   * z within groups) / 2.
   *
   * @param minGain the log likelihood per value that the transform must add to that of x itself
   */
  public static Optional<ArcsinhTransform> fit(double[][] groups, double minGain) {
    double[] sorted = Arrays.stream(groups).flatMapToDouble(Arrays::stream).sorted().toArray();
    if (sorted.length < 4 * MIN_DISTINCT_VALUES
        || IntStream.range(1, sorted.length).filter(i -> sorted[i] > sorted[i - 1]).count()
            < MIN_DISTINCT_VALUES - 1) {
      return Optional.empty();
    }
    StandardScaler moments = StandardScaler.fit(sorted);
    double deviation = moments.standardDeviation();
    int size = sorted.length;
    int tailSize = Math.max(Limits.MIN_AVERAGED_ROWS, size / 100);
    boolean skewedRight =
        Arrays.stream(sorted).map(moments::standardize).map(z -> z * z * z).sum() >= 0;
    // The centre is the end of the short tail, as a mean, so that it is no row's value.
    int tailStart = skewedRight ? 0 : size - tailSize;
    double centre =
        StandardScaler.fit(Arrays.copyOfRange(sorted, tailStart, tailStart + tailSize)).mean();
    // With many values near the centre, the likelihood grows without bound as the scale falls.
    double medianDistance =
        Math.abs(moments.standardize(sorted[size / 2]) - moments.standardize(centre));
    double minScale = Math.max(MIN_RELATIVE_SCALE, (medianDistance == 0 ? 1 : medianDistance) / 4);
    ArcsinhTransform best = null;
    double bestLikelihood = minGain - computeLogDeviation(groups, moments::standardize);
    for (double scale = 2; scale >= minScale; scale /= 2) {
      ArcsinhTransform candidate =
          new ArcsinhTransform(new StandardScaler(centre, scale * deviation));
      double likelihood =
          Arrays.stream(sorted).map(candidate::computeLogSlope).sum() / size
              - SpecialFunctions.log(scale)
              - computeLogDeviation(groups, candidate::apply);
      if (likelihood > bestLikelihood) {
        best = candidate;
        bestLikelihood = likelihood;
      }
    }
    return Optional.ofNullable(best);
  }

  private static double computeLogDeviation(double[][] groups, DoubleUnaryOperator transform) {
    double squares = 1e-12;
    for (double[] group : groups) {
      double deviation =
          StandardScaler.fit(Arrays.stream(group).map(transform).toArray()).standardDeviation();
      squares += group.length * deviation * deviation;
    }
    return SpecialFunctions.log(squares) / 2;
  }

  private double toArgument(double value) {
    return SpecialFunctions.clamp(scaler.standardize(value), -MAX_ARGUMENT, MAX_ARGUMENT);
  }

  private double computeLogSlope(double value) {
    double argument = toArgument(value);
    return -SpecialFunctions.log(1 + argument * argument) / 2;
  }

  public double apply(double value) {
    double argument = toArgument(value);
    return Math.copySign(
        SpecialFunctions.log(Math.abs(argument) + Math.sqrt(1 + argument * argument)), argument);
  }
}
