package weka.classifiers.functions.csmtl.ensemble;

import static weka.classifiers.functions.csmtl.ensemble.EnsembleConfig.Setting.MIN_SCREENING_WEIGHT;
import static weka.classifiers.functions.csmtl.ensemble.EnsembleConfig.Setting.PRIMARY_ONLY_LOG_PRIOR;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import weka.classifiers.functions.csmtl.core.Examples;
import weka.classifiers.functions.csmtl.core.JobQueue;
import weka.classifiers.functions.csmtl.core.Parallel;
import weka.classifiers.functions.csmtl.core.Shape;
import weka.classifiers.functions.csmtl.ensemble.data.TaskData;
import weka.classifiers.functions.csmtl.ensemble.data.TrainingSet;
import weka.classifiers.functions.csmtl.ensemble.member.MemberFit;
import weka.classifiers.functions.csmtl.ensemble.member.MemberPlan;
import weka.classifiers.functions.csmtl.ensemble.member.MemberTrainer;
import weka.classifiers.functions.csmtl.ensemble.member.TaskFit;
import weka.classifiers.functions.csmtl.ensemble.member.TaskFitOptions;
import weka.classifiers.functions.csmtl.ensemble.weighting.BayesianStacking;
import weka.classifiers.functions.csmtl.ensemble.weighting.ErrorMoments;
import weka.classifiers.functions.csmtl.ensemble.weighting.HeldOutPredictions;
import weka.classifiers.functions.csmtl.math.DoubleVectors;

/**
 * Trains the tuning-free learner: a stacked ensemble (Wolpert, 1992) of multi-task models, with
 * ensemble weights for each task that are estimated from out-of-fold predictions.
 */
public final class EnsembleTrainer {
  private static final int MIN_ROWS_FOR_NOISE_TEST = 50;

  /** About this many members are slow, so each gets this fraction of the threads. */
  private static final int CONCURRENT_MEMBERS = 3;

  private final TrainingSet data;
  private final TrainingSet sample;
  private final long seed;
  private final int threads;

  /** A member during training, with its first fold model and the tasks under it. */
  private record Candidate(
      String name, MemberPlan plan, MemberFit firstFold, List<TaskStack.Fit> taskFits) {
    /** A member that has failed numerically must not make the ensemble weights NaN. */
    boolean isFinite() {
      return taskFits.stream()
          .allMatch(fit -> Double.isFinite(DoubleVectors.sum(fit.heldOut().outcomes())));
    }
  }

  private record Fit(SharedParameters shared, TaskModel[] tasks) {}

  private EnsembleTrainer(TrainingSet data, long seed, int threads) {
    this.data = data;
    this.seed = seed;
    this.threads = threads;
    sample = data.subsampleForHeads();
  }

  /** Learns every task of the examples, on at most {@code threads} threads (0 for all cores). */
  public static EnsembleModel train(Examples examples, long seed, int threads) {
    return train(examples, EnsembleConfig.DEFAULT, seed, threads);
  }

  public static EnsembleModel train(
      Examples examples, EnsembleConfig config, long seed, int threads) {
    return train(
        examples.shape(), TrainingSet.encode(examples, config, seed, threads), seed, threads);
  }

  /** Also estimates the columns' importances, which the fits of an experiment do not need. */
  public static EnsembleModel trainWithImportances(Examples examples, long seed, int threads) {
    TrainingSet data = TrainingSet.encode(examples, EnsembleConfig.DEFAULT, seed, threads);
    return train(examples.shape(), data, seed, threads).withImportances(data, threads);
  }

  private static EnsembleModel train(Shape shape, TrainingSet data, long seed, int threads) {
    EnsembleConfig config = data.config();
    data.checkMemory(threads);
    Fit fit = new EnsembleTrainer(data, seed, threads).fit();
    if (areSecondariesNoise(data.subsampleForHeads(), fit.tasks())) {
      // Noise shrinks the priors towards zero. That is correct if the primary's signal is weak
      // too, so its own out-of-fold likelihood decides.
      Fit single =
          new EnsembleTrainer(data.withTasks(Stream.of(data.tasks()[0])), seed, threads).fit();
      if (single.tasks()[0].logLikelihoodGain() + config.get(PRIMARY_ONLY_LOG_PRIOR)
          > fit.tasks()[0].logLikelihoodGain()) {
        fit = addSecondaries(single, data, seed, threads);
      }
    }
    TaskModel unseen = fit.shared().fitTask(TaskData.createEmpty(data.scaler()), 0, 1, 1);
    TaskModel[] tasks = fit.tasks();
    Arrays.setAll(tasks, t -> data.tasks()[t].size() == 0 ? unseen : tasks[t]);
    EnsembleModel model = new EnsembleModel(shape, fit.shared(), unseen, tasks, null);
    return shape.isNumeric() ? model.withResidualPrior(data) : model;
  }

  /** Whether the secondary tasks' total gain over constant predictions is within chance. */
  private static boolean areSecondariesNoise(TrainingSet sample, TaskModel[] tasks) {
    int rowCount = sample.size() - sample.tasks()[0].size();
    double gain = Arrays.stream(tasks).skip(1).mapToDouble(TaskModel::logLikelihoodGain).sum();
    return rowCount >= MIN_ROWS_FOR_NOISE_TEST
        && sample.tasks()[0].size() > 1
        && gain
            < sample.likelihood().getScoreCount() * Math.min(0.015 * rowCount, tasks.length + 2);
  }

  private static Fit addSecondaries(Fit single, TrainingSet data, long seed, int threads) {
    SharedParameters shared = single.shared().asPrimaryOnly();
    TaskData[] tasks = data.subsampleForHeads().tasks();
    List<TaskModel> models =
        Parallel.map(
            tasks.length,
            threads,
            t ->
                t == 0
                    ? single.tasks()[0]
                    : shared.fitTask(tasks[t], seed + t, getSizeDivisor(t, tasks.length), 1));
    return new Fit(shared, models.toArray(TaskModel[]::new));
  }

  /** The secondary tasks together store about as many parameters as the primary. */
  private static int getSizeDivisor(int task, int taskCount) {
    return task == 0 ? 1 : taskCount + 2;
  }

  private Fit fit() {
    List<MemberTrainer> trainers =
        MemberRegistry.MEMBERS.stream()
            .filter(trainer -> data.config().includesMember(trainer.getName()))
            .toList();
    int memberThreads = Math.max(1, Parallel.resolveThreadCount(threads) / CONCURRENT_MEMBERS);
    List<Candidate> candidates =
        screenCandidates(
            Parallel.map(
                    "Training members",
                    trainers.size(),
                    threads,
                    m -> fitFirstFold(trainers.get(m), memberThreads))
                .stream()
                .flatMap(Optional::stream)
                .toList());

    JobQueue queue = new JobQueue();
    List<List<MemberFit>> laterFolds =
        candidates.stream()
            .map(Candidate::plan)
            .map(
                plan ->
                    queue.add(plan.getFoldCount() - 1, job -> plan.fitFold(data, job + 1, seed)))
            .toList();
    queue.run("Training folds", threads);
    List<EnsembleMember> members = new ArrayList<>();
    List<List<TaskStack.Fit>> taskFits = new ArrayList<>();
    for (int m = 0; m < candidates.size(); m++) {
      Candidate candidate = candidates.get(m);
      List<MemberFit> folds =
          Stream.concat(Stream.of(candidate.firstFold()), laterFolds.get(m).stream()).toList();
      members.add(
          new EnsembleMember(
              candidate.name(),
              candidate.plan().description(),
              data.getWidth(),
              folds.stream().map(MemberFit::model).toList()));
      taskFits.add(
          folds.size() == 1
              ? candidate.taskFits()
              : collectTaskFits(candidate.plan(), folds, threads));
    }

    List<TaskStack> stacks =
        IntStream.range(0, sample.tasks().length)
            .mapToObj(
                t ->
                    new TaskStack(
                        data.likelihood(),
                        sample.tasks()[t],
                        taskFits.stream().map(fits -> fits.get(t)).toList()))
            .toList();
    return combineMembers(members, stacks, createStacking(candidates));
  }

  /** Weights the members for each task, with the other tasks' errors as further evidence. */
  private Fit combineMembers(
      List<EnsembleMember> members, List<TaskStack> stacks, BayesianStacking stacking) {
    List<ErrorMoments> moments =
        Parallel.map(stacks.size(), threads, t -> stacks.get(t).computeMoments());
    ErrorMoments total = moments.stream().reduce((a, b) -> a.addScaled(b, 1)).orElseThrow();
    List<TaskModel> tasks =
        Parallel.map(
            stacks.size(),
            threads,
            t -> {
              ErrorMoments own = moments.get(t);
              return stacks
                  .get(t)
                  .combine(stacking.withOthers(total.addScaled(own, -1)).estimateWeights(own));
            });
    return new Fit(
        new SharedParameters(
            data.likelihood(), data.encoder(), members, stacking.withOthers(total), false),
        tasks.toArray(TaskModel[]::new));
  }

  private Optional<Candidate> fitFirstFold(MemberTrainer trainer, int memberThreads) {
    return trainer
        .plan(data, seed, memberThreads)
        .map(
            plan -> {
              MemberFit fit = plan.fitFold(data, 0, seed);
              return new Candidate(
                  trainer.getName(), plan, fit, collectTaskFits(plan, List.of(fit), memberThreads));
            })
        .filter(Candidate::isFinite);
  }

  /** Drops each cross-fitted member that gets little weight on the first fold of all tasks. */
  private List<Candidate> screenCandidates(List<Candidate> candidates) {
    ErrorMoments moments = ErrorMoments.createEmpty(candidates.size());
    for (int t = 0; t < sample.tasks().length; t++) {
      TaskData rows = sample.tasks()[t];
      int task = t;
      int[] indices = rows.findFoldRows(0);
      List<HeldOutPredictions> heldOut =
          candidates.stream()
              .map(member -> member.taskFits().get(task).heldOut().select(indices))
              .toList();
      moments =
          moments.addScaled(
              ErrorMoments.compute(data.likelihood(), heldOut, rows.select(indices).weights()), 1);
    }
    double[] weights = createStacking(candidates).estimateWeights(moments);
    return IntStream.range(0, weights.length)
        .filter(
            m ->
                !candidates.get(m).plan().crossFitted()
                    || weights[m] >= data.config().get(MIN_SCREENING_WEIGHT))
        .mapToObj(candidates::get)
        .toList();
  }

  private BayesianStacking createStacking(List<Candidate> candidates) {
    return BayesianStacking.create(
        candidates.stream().mapToDouble(candidate -> candidate.plan().priorWeight()).toArray(),
        data.config());
  }

  private List<TaskStack.Fit> collectTaskFits(
      MemberPlan plan, List<MemberFit> folds, int threadCount) {
    TaskData[] tasks = sample.tasks();
    List<TaskStack.Fit> fits =
        Parallel.map(
            tasks.length,
            threadCount,
            t ->
                TaskStack.Fit.collect(
                    data.likelihood(),
                    tasks[t],
                    folds.size(),
                    fold -> folds.get(fold).getTaskFit(t, tasks[t], getOptions(t, fold))));
    if (tasks[0].grouped()) {
      // Leave-one-out outcomes leak within a group, so each fold is validated by a refit. A
      // cross-fitted member's shared parameters exclude the fold already.
      Parallel.map(
          plan.crossFitted() ? folds.size() : TaskData.FOLD_COUNT,
          threadCount,
          fold -> {
            MemberFit refit =
                plan.crossFitted()
                    ? new MemberFit(folds.get(fold).model(), task -> null)
                    : plan.fitWithoutFold(data, fold, seed);
            for (int t = 0; t < tasks.length; t++) {
              TaskFit fit = refit.getTaskFit(t, tasks[t].excludeFold(fold), getOptions(t, fold));
              fits.get(t)
                  .validateFold(data.likelihood(), tasks[t], fold, refit.model(), fit.parameters());
            }
            return fold;
          });
    }
    return fits;
  }

  private TaskFitOptions getOptions(int task, int fold) {
    return new TaskFitOptions(fold, seed + task, getSizeDivisor(task, sample.tasks().length));
  }
}
