package weka.classifiers.functions.csmtl.evaluation;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.stream.IntStream;
import weka.classifiers.functions.csmtl.core.InputException;
import weka.classifiers.functions.csmtl.evaluation.CrossValidationConfig.Feature;
import weka.classifiers.functions.csmtl.evaluation.result.Arm;

/**
 * Decides which trials test one primary task, and which of them share a fit.
 *
 * <p>If the primary is small, the tuning-free learner is trained once on the secondary rows that
 * every fold may use, and each fold fits only the primary task's parameters. The default number of
 * folds keeps the cost near that of four fits.
 */
final class TaskDesign {
  /** A primary with a larger share of the rows shapes the shared parameters. */
  private static final double MAX_SHARED_PRIMARY_SHARE = 0.1;

  /** So few rows hardly shape them, if they have at most the share below. */
  private static final int MAX_FEW_SHOT_ROWS = 40;

  private static final double MAX_FEW_SHOT_SHARE = 1 / 3.0;

  /** The share of a fold's usable secondary rows that the shared fit must keep. */
  private static final double MIN_SHARED_ROW_SHARE = 0.85;

  /** With more test subjects, the secondary tasks add no evidence that is worth their cost. */
  private static final int MAX_SUBJECTS_FOR_EPISODES = 150;

  /** With more rows, a fifth fewer training rows changes little, and each fit costs more. */
  private static final int MAX_ROWS_FOR_TEN_FOLDS = 30;

  private static final int MAX_PERCEPTRON_SUBJECTS_FOR_TEN_FOLDS = 100;
  private static final double MAX_SHARE_FOR_TEN_FOLDS = 0.05;
  private static final int REFITTED_FOLD_COUNT = 3;

  private final EvaluationData data;
  private final CrossValidationConfig config;
  private final int[] primaryRows;
  private final int[] secondaryRows;
  private final int[] commonSecondaryRows;
  private final boolean canShareFit;
  private final List<Fold> folds;
  private final List<Fold> episodes;

  /** {@code isEnsemble} is true for the tuning-free learner, which alone can share a fit. */
  TaskDesign(EvaluationData data, CrossValidationConfig config, boolean isEnsemble) {
    this.data = data;
    this.config = config;
    primaryRows = data.findTrainingRows(task -> task == 0);
    secondaryRows = data.findTrainingRows(task -> task > 0);
    boolean hasCheapFolds =
        isEnsemble
            ? primaryRows.length <= MAX_ROWS_FOR_TEN_FOLDS
                && computeShare(primaryRows.length) <= MAX_SHARE_FOR_TEN_FOLDS
            : data.findSubjects(primaryRows).cardinality() <= MAX_PERCEPTRON_SUBJECTS_FOR_TEN_FOLDS;
    List<Fold> sharedFolds = FoldPlanner.planFolds(data, config, hasCheapFolds ? 10 : 5);
    Fold allTests = Fold.mergeTestRows(sharedFolds);
    commonSecondaryRows = allTests.filterUsableRows(data, secondaryRows);
    int usableCount =
        sharedFolds.get(sharedFolds.size() / 2).filterUsableRows(data, secondaryRows).length;
    canShareFit =
        isEnsemble
            && commonSecondaryRows.length >= Math.max(1, MIN_SHARED_ROW_SHARE * usableCount)
            && !hasOwnVariation();
    folds =
        isEnsemble && !(canShareFit && isSmall(primaryRows.length))
            ? FoldPlanner.planFolds(data, config, REFITTED_FOLD_COUNT)
            : sharedFolds;
    boolean usesEpisodes =
        isEnsemble
            && isSmall(primaryRows.length)
            && !config.hasFeature(Feature.FOLDS_ONLY)
            && data.times() == null
            && data.outcomeRows() == null
            && data.findSubjects(allTests.test()).cardinality() <= MAX_SUBJECTS_FOR_EPISODES;
    episodes =
        usesEpisodes
            ? EpisodePlanner.planEpisodes(data, getTrainingSize(), config.seed())
            : List.of();
  }

  List<Fold> getFolds() {
    return folds;
  }

  List<Fold> getEpisodes() {
    return episodes;
  }

  int[] getPrimaryRows() {
    return primaryRows;
  }

  int[] getSecondaryRows() {
    return secondaryRows;
  }

  /** Returns the secondary rows that every fold may train on. */
  int[] getCommonSecondaryRows() {
    return commonSecondaryRows;
  }

  private int getTrainingSize() {
    return folds.stream().mapToInt(fold -> fold.training().length).min().orElseThrow();
  }

  private double computeShare(int primaryCount) {
    return (double) primaryCount / (primaryCount + secondaryRows.length);
  }

  private boolean isSmall(int primaryCount) {
    return computeShare(primaryCount)
        <= (primaryCount <= MAX_FEW_SHOT_ROWS ? MAX_FEW_SHOT_SHARE : MAX_SHARED_PRIMARY_SHARE);
  }

  /** Whether an input varies only in the primary, so that a fit without it would drop the input. */
  private boolean hasOwnVariation() {
    BitSet columns = data.findVaryingColumns(primaryRows);
    columns.andNot(data.findVaryingColumns(commonSecondaryRows));
    return !columns.isEmpty();
  }

  /** Without primary rows there is nothing to refit, so such a trial always shares the fit. */
  boolean usesSharedFit(Arm arm, int size) {
    return canShareFit
        && arm == Arm.CSMTL
        && (size == 0
            || !config.hasFeature(Feature.REFIT) && isSmall(Math.min(size, primaryRows.length)));
  }

  /** Returns the trials on the primary's folds. */
  List<Trial> listFoldTrials() {
    List<Trial> trials = new ArrayList<>();
    config.getArms().forEach(arm -> trials.addAll(listTrials(arm, Trial.ALL_ROWS, folds)));
    if (config.hasFeature(Feature.AUTOMATIC_SIZES) || config.sizes().length > 0) {
      trials.addAll(listTrials(Arm.CSMTL, 0, folds));
      for (int size : getRequestedSizes()) {
        trials.addAll(listTrials(Arm.SINGLE, size, folds));
        trials.addAll(listTrials(Arm.CSMTL, size, folds));
      }
    } else if (canShareFit
        && isSmall(primaryRows.length)
        && !config.hasFeature(Feature.FOLDS_ONLY)) {
      // The shared fit makes csMTL's curve cheap enough to draw by default.
      IntStream.concat(IntStream.of(0), Arrays.stream(divideTrainingSize(3)))
          .filter(size -> usesSharedFit(Arm.CSMTL, size))
          .forEach(size -> trials.addAll(listTrials(Arm.CSMTL, size, folds)));
    }
    return trials;
  }

  static List<Trial> listTrials(Arm arm, int size, List<Fold> splits) {
    return splits.stream().map(fold -> new Trial(arm, size, fold)).toList();
  }

  /** Returns the positive sizes at which both arms are tested. */
  private int[] getRequestedSizes() {
    if (config.hasFeature(Feature.AUTOMATIC_SIZES)) {
      return divideTrainingSize(8, 4, 2);
    }
    for (int size : config.sizes()) {
      if (size < 0 || size > getTrainingSize()) {
        throw new InputException(
            "A learning curve's sizes must be from 0 to %d, the primary rows that train in a fold, not %d.",
            getTrainingSize(), size);
      }
    }
    return Arrays.stream(config.sizes()).filter(size -> size > 0).toArray();
  }

  private int[] divideTrainingSize(int... divisors) {
    return Arrays.stream(divisors)
        .map(divisor -> getTrainingSize() / divisor)
        .filter(size -> size > 1)
        .distinct()
        .toArray();
  }
}
