package weka.classifiers.functions.csmtl.ui.training;

import java.util.concurrent.CancellationException;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import javax.swing.SwingUtilities;
import weka.classifiers.functions.csmtl.core.InputException;
import weka.classifiers.functions.csmtl.data.Dataset;
import weka.classifiers.functions.csmtl.model.TrainingController;
import weka.classifiers.functions.csmtl.perceptron.Perceptron;
import weka.classifiers.functions.csmtl.perceptron.PerceptronConfig;
import weka.classifiers.functions.csmtl.ui.Widgets;

/** Shows the training window for the first model of an evaluation, and replays it on the rest. */
public final class WindowTrainingController implements TrainingController {
  /** Concurrent folds block on this until the first fold's window closes. */
  private static final Lock WINDOW_LOCK = new ReentrantLock();

  private static ScheduleReplayCache lastAccepted;

  @Override
  public Perceptron train(Dataset dataset, PerceptronConfig settings) {
    Widgets.requireDisplay("The training window (-G)");
    if (SwingUtilities.isEventDispatchThread()) {
      throw new InputException("The training window (-G) cannot train on Swing's event thread.");
    }
    try {
      ScheduleReplayCache replayCache;
      WINDOW_LOCK.lockInterruptibly();
      try {
        if (lastAccepted == null || !lastAccepted.matchesRun(dataset, settings)) {
          return trainInteractively(dataset, settings);
        }
        replayCache = lastAccepted;
      } finally {
        WINDOW_LOCK.unlock();
      }
      return replayCache.replaySchedule(dataset, settings);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new CancellationException("Stopped.");
    }
  }

  private static Perceptron trainInteractively(Dataset dataset, PerceptronConfig settings)
      throws InterruptedException {
    lastAccepted = null;
    TrainingSession session = new TrainingSession(dataset, settings);
    FutureTask<TrainingWindow> windowTask =
        new FutureTask<>(() -> new TrainingWindow(session, dataset, settings));
    try {
      SwingUtilities.invokeLater(windowTask);
      TrainingWindow window = windowTask.get();
      TrainingSession.AcceptedResult acceptedResult =
          session.processCommands(
              view -> SwingUtilities.invokeLater(() -> window.updateView(view)));
      acceptedResult
          .schedule()
          .ifPresent(
              schedule -> lastAccepted = new ScheduleReplayCache(dataset, settings, schedule));
      return acceptedResult.network();
    } catch (ExecutionException e) {
      throw new IllegalStateException(e.getCause());
    } finally {
      SwingUtilities.invokeLater(TrainingWindow::closeAll);
    }
  }
}
