package weka.classifiers.functions.csmtl.perceptron;

import com.sun.management.HotSpotDiagnosticMXBean;
import java.lang.management.ManagementFactory;

/** The register tile of a matrix product, with fused multiply-add (FMA) instructions. */
final class FusedMatrixProduct {
  static final int TILE_SIZE = 3;

  private FusedMatrixProduct() {}

  /** Whether the CPU has FMA. Without it, {@link Math#fma} computes in BigDecimal. */
  static boolean isSupported() {
    try {
      HotSpotDiagnosticMXBean vm =
          ManagementFactory.getPlatformMXBean(HotSpotDiagnosticMXBean.class);
      return vm != null && Boolean.parseBoolean(vm.getVMOption("UseFMA").getValue());
    } catch (IllegalArgumentException | LinkageError e) {
      // The JVM is not HotSpot, or lacks the module jdk.management.
      return false;
    }
  }

  /**
   * Adds the terms [inner, inner + 3) of left × right to the rows [row, row + 3) of sums.
   *
   * <p>Keep this method above the JIT's inlining limit of 325 bytes of bytecode. Once inlined, the
   * loop is often not vectorized, and takes three times as long.
   */
  static void addTile(double[][] left, double[][] right, double[][] sums, int row, int inner) {
    double[] sum0 = sums[row];
    double[] sum1 = sums[row + 1];
    double[] sum2 = sums[row + 2];
    double[] right0 = right[inner];
    double[] right1 = right[inner + 1];
    double[] right2 = right[inner + 2];
    double left00 = left[row][inner];
    double left01 = left[row][inner + 1];
    double left02 = left[row][inner + 2];
    double left10 = left[row + 1][inner];
    double left11 = left[row + 1][inner + 1];
    double left12 = left[row + 1][inner + 2];
    double left20 = left[row + 2][inner];
    double left21 = left[row + 2][inner + 1];
    double left22 = left[row + 2][inner + 2];
    int length = sum0.length;
    if (sum1.length != length
        || sum2.length != length
        || right0.length != length
        || right1.length != length
        || right2.length != length) {
      throw new IllegalArgumentException(
          "The rows of right and sums must all have the length " + length + ".");
    }
    for (int j = 0; j < length; j++) {
      double r0 = right0[j];
      double r1 = right1[j];
      double r2 = right2[j];
      sum0[j] = Math.fma(left02, r2, Math.fma(left01, r1, Math.fma(left00, r0, sum0[j])));
      sum1[j] = Math.fma(left12, r2, Math.fma(left11, r1, Math.fma(left10, r0, sum1[j])));
      sum2[j] = Math.fma(left22, r2, Math.fma(left21, r1, Math.fma(left20, r0, sum2[j])));
    }
  }
}
