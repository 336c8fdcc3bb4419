package weka.classifiers.functions.csmtl.perceptron;

/**
 * The options of back-propagation, which mean what they do in WEKA's perceptron.
 *
 * @param validationPercent the share of primary rows held out for early stopping
 * @param earlyStoppingEpochs the epochs without a new lowest validation error that end training
 * @param reset whether to start again at half the rate when the error is no longer finite
 */
public record PerceptronConfig(
    HiddenLayers hidden,
    double rate,
    double momentum,
    int epochs,
    int validationPercent,
    int earlyStoppingEpochs,
    long seed,
    boolean nominalToBinary,
    boolean normalizeAttributes,
    boolean normalizeClass,
    boolean reset,
    boolean decay) {

  /** The same settings for another network. */
  public PerceptronConfig withLayersAndSeed(HiddenLayers layers, long otherSeed) {
    return new PerceptronConfig(
        layers,
        rate,
        momentum,
        epochs,
        validationPercent,
        earlyStoppingEpochs,
        otherSeed,
        nominalToBinary,
        normalizeAttributes,
        normalizeClass,
        reset,
        decay);
  }
}
