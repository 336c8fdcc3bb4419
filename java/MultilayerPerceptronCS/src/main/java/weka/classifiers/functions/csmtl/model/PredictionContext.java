package weka.classifiers.functions.csmtl.model;

import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Supplier;
import weka.classifiers.functions.csmtl.data.groups.SubjectLeakageDetector;
import weka.core.Instance;

/**
 * The latest batch that one of our models predicted for this thread. WEKA tells an evaluation
 * metric neither the model nor the fold, so the metric reads them here.
 */
public final class PredictionContext {
  private static final ThreadLocal<PredictionContext> CURRENT =
      new InheritableThreadLocal<>() {
        @Override
        protected PredictionContext initialValue() {
          return new PredictionContext(new AtomicReference<>());
        }

        // A meta-classifier's members may predict on threads that the evaluating thread starts.
        @Override
        protected PredictionContext childValue(PredictionContext parent) {
          return new PredictionContext(parent.childBatch);
        }
      };

  private final AtomicReference<Batch> parentSlot;
  private final AtomicReference<Batch> childBatch = new AtomicReference<>();
  private Batch ownBatch;

  /**
   * One predicted row.
   *
   * @param modelId the identity hash of the model that predicted it
   * @param leakageCheck on the first row of a batch, counts the batch's leaks; otherwise null
   */
  public record PredictedRow(
      int modelId, boolean isPrimary, Supplier<SubjectLeakageDetector.Counts> leakageCheck) {}

  private record Batch(
      int modelId,
      int[] tasks,
      int primary,
      AtomicInteger nextRow,
      AtomicReference<Supplier<SubjectLeakageDetector.Counts>> leakageCheck) {
    Optional<PredictedRow> takeNextRow() {
      int row = nextRow.getAndIncrement();
      return row < tasks.length
          ? Optional.of(
              new PredictedRow(modelId, tasks[row] == primary, leakageCheck.getAndSet(null)))
          : Optional.empty();
    }
  }

  private PredictionContext(AtomicReference<Batch> parentSlot) {
    this.parentSlot = parentSlot;
  }

  static void recordBatch(FittedModel model, int[] tasks, int primary) {
    PredictionContext context = CURRENT.get();
    context.ownBatch =
        new Batch(
            System.identityHashCode(model),
            tasks,
            primary,
            new AtomicInteger(),
            new AtomicReference<>());
    context.parentSlot.lazySet(context.ownBatch);
  }

  /** Lets an evaluation check {@code rows}, the latest batch, unless {@code detector} is null. */
  public static void attachLeakageCheck(SubjectLeakageDetector detector, List<Instance> rows) {
    Batch batch = CURRENT.get().ownBatch;
    if (detector != null && batch != null) {
      batch.leakageCheck().set(() -> detector.countLeaks(rows));
    }
  }

  /** Discards predictions that no evaluation has read. */
  public static void clear() {
    CURRENT.get().ownBatch = null;
    CURRENT.get().childBatch.set(null);
  }

  /** Takes the next row of the latest batch, if any is left. */
  public static Optional<PredictedRow> takeNextRow() {
    PredictionContext context = CURRENT.get();
    return Optional.ofNullable(context.ownBatch)
        .flatMap(Batch::takeNextRow)
        .or(() -> Optional.ofNullable(context.childBatch.get()).flatMap(Batch::takeNextRow));
  }
}
