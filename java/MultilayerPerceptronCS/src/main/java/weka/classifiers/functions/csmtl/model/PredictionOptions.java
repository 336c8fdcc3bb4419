package weka.classifiers.functions.csmtl.model;

/**
 * The options of {@link FittedModel#predict}.
 *
 * @param task the name of every row's task, or null to read it from the rows
 * @param averageUnknownTask whether an unknown task is predicted as the average task, or an error
 * @param coverage the probability of a prediction interval, or 0 for point predictions
 * @param threads the maximum number of threads, or 0 for one on each core
 */
public record PredictionOptions(
    String task, boolean averageUnknownTask, double coverage, int threads) {}
