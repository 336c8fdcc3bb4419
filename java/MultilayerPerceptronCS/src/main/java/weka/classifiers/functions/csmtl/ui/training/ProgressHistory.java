package weka.classifiers.functions.csmtl.ui.training;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import weka.classifiers.functions.csmtl.perceptron.TrainingProgress;

/** The errors of evenly spaced epochs. The stride doubles as needed, to bound the memory. */
final class ProgressHistory {
  private static final int MAX_POINTS = 512;

  private List<TrainingProgress> points = new ArrayList<>();
  private int epochStride = 1;

  void add(TrainingProgress progress) {
    if (!isSampled(progress)) {
      return;
    }
    points.add(progress);
    if (points.size() > MAX_POINTS) {
      epochStride *= 2;
      points = new ArrayList<>(points.stream().filter(this::isSampled).toList());
    }
  }

  private boolean isSampled(TrainingProgress progress) {
    return (progress.epoch() - 1) % epochStride == 0;
  }

  /** Returns the sampled epochs, followed by {@code latest}. */
  List<TrainingProgress> getPoints(TrainingProgress latest) {
    return Stream.concat(points.stream(), Stream.of(latest)).toList();
  }
}
