package weka.classifiers.functions.csmtl.ensemble.member.mlp;

import java.util.Arrays;
import java.util.Random;
import java.util.stream.IntStream;
import weka.classifiers.functions.csmtl.ensemble.data.TaskData;
import weka.classifiers.functions.csmtl.ensemble.data.TrainingSet;
import weka.classifiers.functions.csmtl.math.IntArrays;

/** The rows of one gradient step, sampled without replacement and grouped by task. */
final class Minibatch {
  final float[][] inputs;
  final double[] targets;

  /** Each row's weight in the batch loss. */
  final float[] weights;

  /** The tasks in the batch; the s-th has the rows [starts[s], starts[s + 1]). */
  final int[] tasks;

  final int[] starts;
  int taskCount;

  private final TaskData[] taskData;
  private final Random random;
  private final int[] rowTasks;
  private final int[] rowIndices;
  private final int[] taskOffsets;
  private final double weightScale;
  private int cursor;

  Minibatch(TrainingSet data, Random random) {
    taskData = data.tasks();
    this.random = random;
    rowTasks = data.getRowTasks();
    rowIndices =
        Arrays.stream(taskData).flatMapToInt(task -> IntStream.range(0, task.size())).toArray();
    int size = Math.min(MlpConfig.getBatchSize(data), rowTasks.length);
    inputs = new float[size][];
    targets = new double[size];
    weights = new float[size];
    tasks = new int[size];
    starts = new int[size + 1];
    taskOffsets = new int[taskData.length];
    weightScale = rowTasks.length / data.getTotalWeight() / size;
  }

  int size() {
    return targets.length;
  }

  /** Draws the next batch by an incremental Fisher-Yates shuffle. */
  void drawNext() {
    int first = cursor;
    taskCount = 0;
    for (int i = 0; i < size(); i++) {
      // After the cursor wraps, the rows already in this batch are excluded.
      int end = cursor < first ? first : rowTasks.length;
      int other = cursor + random.nextInt(end - cursor);
      IntArrays.swap(rowTasks, cursor, other);
      IntArrays.swap(rowIndices, cursor, other);
      if (taskOffsets[rowTasks[cursor]]++ == 0) {
        tasks[taskCount++] = rowTasks[cursor];
      }
      cursor = advance(cursor);
    }
    for (int s = 0; s < taskCount; s++) {
      starts[s + 1] = starts[s] + taskOffsets[tasks[s]];
    }
    for (int s = 0; s < taskCount; s++) {
      taskOffsets[tasks[s]] = starts[s];
    }
    for (int i = 0, drawn = first; i < size(); i++, drawn = advance(drawn)) {
      TaskData task = taskData[rowTasks[drawn]];
      int index = taskOffsets[rowTasks[drawn]]++;
      inputs[index] = task.inputs()[rowIndices[drawn]];
      targets[index] = task.targets()[rowIndices[drawn]];
      weights[index] = (float) (task.weights()[rowIndices[drawn]] * weightScale);
    }
    for (int s = 0; s < taskCount; s++) {
      taskOffsets[tasks[s]] = 0;
    }
  }

  private int advance(int position) {
    return position + 1 == rowTasks.length ? 0 : position + 1;
  }
}
