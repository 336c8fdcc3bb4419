package weka.classifiers.functions.csmtl.ensemble.member;

import java.util.function.IntFunction;
import weka.classifiers.functions.csmtl.ensemble.data.TaskData;

/**
 * A member's model and its training tasks.
 *
 * @param taskFits gives a task's fit, or null if {@link MemberModel#fitTask} is to compute it
 */
public record MemberFit(MemberModel model, IntFunction<TaskFit> taskFits) {
  public TaskFit getTaskFit(int task, TaskData rows, TaskFitOptions options) {
    TaskFit fit = taskFits.apply(task);
    return fit == null ? model.fitTask(rows, options) : fit;
  }
}
