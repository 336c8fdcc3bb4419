package weka.classifiers.functions.csmtl.data.outcomes;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import weka.classifiers.functions.csmtl.data.tasks.TaskSet;
import weka.classifiers.functions.csmtl.preprocessing.StandardScaler;

/**
 * The outcomes of a model with several targets. The tasks of its schema are then called sites, and
 * each of the learner's tasks is one outcome at one site.
 *
 * @param scalers each outcome's standardization; the identity for classes
 * @param tasks the learner's tasks
 * @param primary the index of the primary task in {@code tasks}
 */
public record Outcomes(
    List<String> names, List<StandardScaler> scalers, List<Task> tasks, int primary) {
  /** The site of a task that was fitted on the rows of all sites. */
  public static final int ALL_SITES = -1;

  /** One of the learner's tasks. */
  public record Task(String name, int site, int outcome) {}

  /** Returns "site/outcome", or the outcome alone if the data names no site. */
  public static String formatTaskName(TaskSet sites, int site, String outcome) {
    if (sites.size() == 1 && sites.form() == TaskSet.Form.FILES) {
      return outcome;
    }
    return (site == ALL_SITES ? "(all)" : sites.names().get(site)) + "/" + outcome;
  }

  static Task createTask(TaskSet sites, int site, List<String> names, int outcome) {
    return new Task(formatTaskName(sites, site, names.get(outcome)), site, outcome);
  }

  public int size() {
    return names.size();
  }

  public List<String> getTaskNames() {
    return tasks.stream().map(Task::name).toList();
  }

  public StandardScaler getTaskScaler(int task) {
    return scalers.get(tasks.get(task).outcome());
  }

  /** Returns the index of the task of exactly this site and outcome, or -1. */
  public int findTask(int site, int outcome) {
    for (int task = 0; task < tasks.size(); task++) {
      if (tasks.get(task).site() == site && tasks.get(task).outcome() == outcome) {
        return task;
      }
    }
    return -1;
  }

  /**
   * Returns the task that predicts each outcome at each site, and in a last row at an unknown site.
   * A site without the outcome gets the task of all sites, or else the outcome's first task.
   */
  public int[][] createTaskTable(int siteCount) {
    int[] fallbacks = new int[size()];
    Arrays.fill(fallbacks, -1);
    for (int index = 0; index < tasks.size(); index++) {
      Task task = tasks.get(index);
      if (fallbacks[task.outcome()] < 0 || task.site() == ALL_SITES) {
        fallbacks[task.outcome()] = index;
      }
    }
    int[][] table = new int[siteCount + 1][];
    Arrays.setAll(table, site -> fallbacks.clone());
    for (int index = 0; index < tasks.size(); index++) {
      Task task = tasks.get(index);
      table[task.site() == ALL_SITES ? siteCount : task.site()][task.outcome()] = index;
    }
    return table;
  }

  /** Returns these outcomes with one more task. */
  public Outcomes appendTask(TaskSet sites, int site, int outcome) {
    List<Task> extended = new ArrayList<>(tasks);
    extended.add(createTask(sites, site, names, outcome));
    return new Outcomes(names, scalers, List.copyOf(extended), primary);
  }

  /** Sets the scaler of the outcome {@code name}, which is appended if it is new. */
  public Outcomes withScaler(String name, StandardScaler scaler) {
    List<String> newNames = new ArrayList<>(names);
    List<StandardScaler> newScalers = new ArrayList<>(scalers);
    if (names.contains(name)) {
      newScalers.set(names.indexOf(name), scaler);
    } else {
      newNames.add(name);
      newScalers.add(scaler);
    }
    return new Outcomes(List.copyOf(newNames), List.copyOf(newScalers), tasks, primary);
  }

  public Outcomes withPrimary(int task) {
    return new Outcomes(names, scalers, tasks, task);
  }

  public Map<String, Object> export(int siteCount) {
    Map<String, Object> fields = new LinkedHashMap<>();
    fields.put("names", names);
    fields.put("means", scalers.stream().map(StandardScaler::mean).toList());
    fields.put("deviations", scalers.stream().map(StandardScaler::standardDeviation).toList());
    fields.put("task_names", getTaskNames());
    fields.put("task_indices", List.of(createTaskTable(siteCount)));
    return fields;
  }
}
