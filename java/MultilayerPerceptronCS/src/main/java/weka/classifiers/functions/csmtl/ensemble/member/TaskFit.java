package weka.classifiers.functions.csmtl.ensemble.member;

/**
 * One task's fit under one {@link MemberModel}.
 *
 * @param outOfFold for each score, each row's prediction under parameters that exclude the row; for
 *     a cross-fitted member, valid only for the rows of the model's fold
 */
public record TaskFit(TaskParameters parameters, double[][] outOfFold) {}
