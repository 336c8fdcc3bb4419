package weka.classifiers.functions.csmtl.perceptron;

/**
 * How a perceptron was trained.
 *
 * @param primaryRows the distinct primary rows that trained
 * @param duplicatedRows the primary rows in an epoch, copies included
 * @param rate the learning rate at the end, which a reset halves
 */
public record TrainingHistory(
    int primaryRows,
    int duplicatedRows,
    int validationRows,
    double rate,
    TrainingProgress progress) {}
