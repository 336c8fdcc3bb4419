package weka.classifiers.functions.csmtl.core;

import java.util.concurrent.atomic.AtomicInteger;

/** The current stage of the work on one thread, which any other thread may poll. */
public final class Progress {
  private static final ThreadLocal<Progress> OBSERVED = new ThreadLocal<>();

  private volatile Stage stage;

  /** A named count of steps. */
  public record Stage(String name, int stepCount, AtomicInteger finishedCount) {
    public void finishStep() {
      finishedCount.incrementAndGet();
    }
  }

  /** Starts a stage, which is visible only if the calling thread is observed. */
  public static Stage startStage(String name, int stepCount) {
    Stage started = new Stage(name, stepCount, new AtomicInteger());
    Progress progress = OBSERVED.get();
    if (progress != null) {
      progress.stage = started;
    }
    return started;
  }

  /** Receives the stages that the calling thread starts from now on. */
  public void observeCurrentThread() {
    OBSERVED.set(this);
  }

  /** Returns null before the first stage. */
  public Stage getStage() {
    return stage;
  }
}
