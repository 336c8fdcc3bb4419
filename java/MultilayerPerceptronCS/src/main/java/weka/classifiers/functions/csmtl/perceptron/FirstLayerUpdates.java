package weka.classifiers.functions.csmtl.perceptron;

/** An algorithm that equals {@link DenseLayer#stepAndSum} over a whole epoch, up to rounding. */
interface FirstLayerUpdates {
  /** Returns null if {@link DenseLayer#stepAndSum} itself is fastest. */
  static FirstLayerUpdates chooseFastest(
      DenseLayer layer, DenseLayer velocity, double momentum, ScaledRows rows, int[] order) {
    // The cost of deferred updates grows with their history, and that of blocked ones does not.
    boolean hasLongHistory =
        DeferredMomentumUpdates.countEffectiveSteps(momentum) > 0.7 * layer.getInputCount();
    FirstLayerUpdates blocked =
        hasLongHistory
            ? BlockedMomentumUpdates.createIfFaster(layer, velocity, momentum, rows, order)
            : null;
    return blocked != null
        ? blocked
        : DeferredMomentumUpdates.createIfFaster(layer, velocity, momentum, rows, order);
  }

  /**
   * Must be called for each step of an epoch in order. The layer and its velocity are valid only
   * between epochs.
   *
   * @param sums receives each unit's weighted sum of the next example's inputs
   */
  void stepAndSum(int step, double[] errors, double[] sums);
}
