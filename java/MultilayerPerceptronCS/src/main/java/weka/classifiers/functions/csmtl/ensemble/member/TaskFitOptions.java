package weka.classifiers.functions.csmtl.ensemble.member;

/**
 * The options of {@link MemberModel#fitTask}.
 *
 * @param fold the fold that the model's shared parameters exclude
 * @param sizeDivisor divides the number of parameters that the task may store
 */
public record TaskFitOptions(int fold, long seed, int sizeDivisor) {}
