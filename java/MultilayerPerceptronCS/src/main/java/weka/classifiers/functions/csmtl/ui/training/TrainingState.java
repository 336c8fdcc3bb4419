package weka.classifiers.functions.csmtl.ui.training;

/** The state of an interactive training run. */
enum TrainingState {
  READY,
  RUNNING,
  PAUSED,
  EPOCH_LIMIT_REACHED,
  STOPPED_EARLY,
  DIVERGED
}
