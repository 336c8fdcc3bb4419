package weka.classifiers.functions.csmtl.ensemble.member.gp;

import static weka.classifiers.functions.csmtl.ensemble.EnsembleConfig.Setting.GP_INPUT_BOUND;
import static weka.classifiers.functions.csmtl.ensemble.EnsembleConfig.Setting.GP_MAX_INPUTS;
import static weka.classifiers.functions.csmtl.ensemble.EnsembleConfig.Setting.GP_MAX_ROWS;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import weka.classifiers.functions.csmtl.core.Likelihood;
import weka.classifiers.functions.csmtl.core.Limits;
import weka.classifiers.functions.csmtl.ensemble.data.TaskData;
import weka.classifiers.functions.csmtl.ensemble.data.TrainingSet;
import weka.classifiers.functions.csmtl.ensemble.head.FeatureMap;
import weka.classifiers.functions.csmtl.ensemble.member.MemberFit;
import weka.classifiers.functions.csmtl.math.Cholesky;
import weka.classifiers.functions.csmtl.math.DoubleVectors;
import weka.classifiers.functions.csmtl.math.SpecialFunctions;

/**
 * Trains a {@link GaussianProcessModel}. The constructor fits the kernel and the centres once, and
 * {@link #fit} computes the posterior on any subset of the rows, in O(n m²) for m features.
 */
public final class GaussianProcessTrainer {
  private static final int MAX_HEADS = 100_000;
  private static final int MAX_CALIBRATION_VALUES = 8000;
  private static final int MAX_STORED_TASKS = 64;
  private static final int MAX_STORED_DEVIATIONS = 256;

  private final Likelihood likelihood;
  private final double[] baseScores;
  private final ProcessPrior prior;

  /** Each sampled row's position, by the identity of its inputs. */
  private final Map<float[], Integer> rowIndices = new HashMap<>();

  private final ProcessRows allRows;

  /**
   * Fits the kernel.
   *
   * @param sample at most {@link #subsample} of the data
   * @param meanScores for each score, the mean function's out-of-fold values on the pooled rows; or
   *     null for a constant mean
   */
  GaussianProcessTrainer(
      TrainingSet sample,
      InputWarp warp,
      double[][] meanScores,
      boolean centredTargets,
      long seed) {

    likelihood = sample.likelihood();
    TaskData pooled = sample.poolTasks();
    baseScores =
        meanScores == null
            ? likelihood.fitConstantScores(pooled.targets(), pooled.weights())
            : new double[likelihood.getScoreCount()];
    double[][] offsets =
        meanScores == null
            ? GaussianProcessModel.createConstantOffsets(baseScores, pooled.size())
            : meanScores;
    int[] inputs = IntStream.range(0, readsInputs(sample) ? sample.getWidth() : 0).toArray();
    double[][] extraInputs =
        meanScores == null
            ? new double[0][]
            : ProcessFeatures.toKernelInputs(meanScores, likelihood);
    TrainingSet kernelData = sample.selectInputs(inputs);
    // Bounded inputs keep the linear kernel from extrapolating to outliers.
    double bound = sample.config().get(GP_INPUT_BOUND);
    for (float[] row : kernelData.getRowInputs()) {
      warp.apply(row);
      for (int j = 0; j < row.length; j++) {
        row[j] = (float) SpecialFunctions.clamp(row[j], -bound, bound);
      }
    }
    kernelData = kernelData.appendInputs(extraInputs);

    double[][] residuals = ProcessPrior.computeResiduals(offsets, pooled, likelihood, 1);
    double scale =
        Math.sqrt(
            1e-6
                + Arrays.stream(residuals).mapToDouble(r -> DoubleVectors.dot(r, r)).sum()
                    / residuals.length
                    / pooled.size());
    Arrays.stream(residuals).forEach(r -> DoubleVectors.scaleRange(r, 1 / scale, 0, r.length));
    KernelParameters parameters =
        MarginalLikelihoodOptimizer.fit(kernelData, sample.splitByTask(residuals), seed);
    NystromFeatures local =
        NystromFeatures.fit(
            kernelData, parameters.inputScales(), meanScores == null ? -1 : inputs.length);
    int[] indices =
        Arrays.stream(local.inputIndices())
            .map(j -> j < inputs.length ? inputs[j] : sample.getWidth() + j - inputs.length)
            .toArray();
    double[] bounds =
        Arrays.stream(local.inputIndices())
            .mapToDouble(j -> j < inputs.length ? bound : Float.MAX_VALUE)
            .toArray();
    prior =
        new ProcessPrior(
            new NystromFeatures(
                warp, indices, local.scales(), bounds, local.centres(), local.linearCount()),
            parameters,
            scale,
            centredTargets);
    allRows =
        prior.createRows(local.transform(kernelData.getRowInputs()), offsets, pooled, likelihood);
    Arrays.stream(pooled.inputs()).forEach(row -> rowIndices.put(row, rowIndices.size()));
  }

  /** Fits the kernel on the residuals of a mean function, given as {@code meanScores}. */
  public static GaussianProcessTrainer createForResiduals(
      TrainingSet sample, double[][] meanScores, long seed) {
    return new GaussianProcessTrainer(sample, InputWarp.IDENTITY, meanScores, false, seed);
  }

  /** Whether there is an input, and a head for each task and score fits in memory. */
  public static boolean supports(TrainingSet data) {
    return data.getWidth() > 0
        && (long) data.tasks().length * data.likelihood().getScoreCount() <= MAX_HEADS;
  }

  /**
   * Whether the inputs are few enough for the kernel. Otherwise it reads only the mean function.
   */
  static boolean readsInputs(TrainingSet data) {
    return data.getWidth() <= data.config().getInt(GP_MAX_INPUTS);
  }

  /** The rows that the process is trained on. */
  public static TrainingSet subsample(TrainingSet data) {
    return data.subsampleForHeads().subsample(data.config().getInt(GP_MAX_ROWS));
  }

  public String describe() {
    return "Matérn kernel on " + prior.kernel.centres().length + " centres";
  }

  /** Returns the rows of the task that are in the sample, which are its first ones. */
  private ProcessRows selectRows(TaskData task) {
    int[] indices =
        Arrays.stream(task.inputs())
            .takeWhile(rowIndices::containsKey)
            .mapToInt(rowIndices::get)
            .toArray();
    double[][] offsets = gather(allRows.offsets(), indices);
    return new ProcessRows(
        gather(allRows.features(), indices),
        offsets,
        ProcessPrior.computeResiduals(
            offsets, task.selectFirst(indices.length), likelihood, prior.residualScale),
        gather(new double[][] {allRows.noise()}, indices)[0]);
  }

  private static double[][] gather(double[][] columns, int[] indices) {
    double[][] selected = new double[columns.length][indices.length];
    for (int j = 0; j < columns.length; j++) {
      for (int i = 0; i < indices.length; i++) {
        selected[j][i] = columns[j][indices[i]];
      }
    }
    return selected;
  }

  /** The posterior of the shared weights given some tasks. */
  private final class Posterior {
    final List<List<TaskBlock>> blocks = new ArrayList<>();
    final Cholesky precision;
    final double[][] means = new double[baseScores.length][prior.getWidth()];

    Posterior(TrainingSet data) {
      double[][] matrix = new double[prior.getWidth()][prior.getWidth()];
      for (int j = 0; j < matrix.length; j++) {
        matrix[j][j] = 1 / prior.sharedVariances[j];
      }
      for (int t = 0; t < data.tasks().length; t++) {
        TaskData task = data.tasks()[t];
        // A small primary is fitted as a new task is, under the mixture of priors.
        boolean excluded = task.size() == 0 || t == 0 && data.hasSmallPrimary();
        blocks.add(
            excluded
                ? List.of()
                : selectRows(task).split(ProcessPrior.MAX_BLOCK_ROWS).stream()
                    .map(rows -> new TaskBlock(rows, prior))
                    .toList());
        blocks.get(t).forEach(block -> block.addMessage(matrix, means));
      }
      precision = new Cholesky(matrix);
      Arrays.setAll(means, k -> precision.solve(means[k]));
    }

    double[][] computeDeviations(int task) {
      double[][] deviations = new double[means.length][prior.getWidth()];
      for (TaskBlock block : blocks.get(task)) {
        for (int k = 0; k < means.length; k++) {
          block.addDeviation(
              block.solveResiduals(k, means[k]), 1.0 / blocks.get(task).size(), deviations[k]);
        }
      }
      return deviations;
    }
  }

  /** Converts least-squares outputs to logits, by the factor of least leave-one-out Brier score. */
  private double fitOutputScale(Posterior posterior) {
    double[] scales = DoubleStream.iterate(0.5, scale -> scale * 1.3).limit(24).toArray();
    // A weak prior near the link's inverse curvature keeps few rows from overfitting.
    double[] losses =
        Arrays.stream(scales)
            .map(scale -> 0.3 * Math.abs(SpecialFunctions.log(scale / 5)))
            .toArray();
    int valueCount = 0;
    for (TaskBlock block : posterior.blocks.stream().flatMap(List::stream).toList()) {
      if (valueCount > MAX_CALIBRATION_VALUES) {
        break;
      }
      valueCount += block.rows.size() * Math.max(5, baseScores.length);
      double[][] outputs = block.predictLeaveOneOut(posterior.means, posterior.precision);
      double[][] indicators = likelihood.applyLink(DoubleVectors.copyMatrix(block.rows.offsets()));
      for (int k = 0; k < indicators.length; k++) {
        DoubleVectors.addScaled(block.rows.residuals()[k], prior.residualScale, indicators[k]);
      }
      for (int s = 0; s < scales.length; s++) {
        double[][] errors = DoubleVectors.copyMatrix(block.rows.offsets());
        for (int k = 0; k < errors.length; k++) {
          DoubleVectors.addScaled(outputs[k], scales[s] * prior.residualScale, errors[k]);
        }
        likelihood.applyLink(errors);
        for (int k = 0; k < errors.length; k++) {
          DoubleVectors.addScaled(indicators[k], -1, errors[k]);
          losses[s] += DoubleVectors.dot(errors[k], errors[k]);
        }
      }
    }
    int best =
        IntStream.range(0, scales.length)
            .reduce((a, b) -> losses[b] < losses[a] ? b : a)
            .orElseThrow();
    return scales[best] * prior.residualScale;
  }

  /** Fits the tasks of {@code data}, whose rows are those of the constructor or some of them. */
  public MemberFit fit(TrainingSet data, FeatureMap meanFunction) {
    Posterior posterior = new Posterior(data);
    double[][] deviations =
        IntStream.range(0, data.tasks().length)
            .filter(
                t ->
                    !posterior.blocks.get(t).isEmpty()
                        && data.tasks()[t].size() >= Limits.MIN_AVERAGED_ROWS)
            .limit(Math.min(MAX_STORED_TASKS, MAX_STORED_DEVIATIONS / baseScores.length))
            .mapToObj(posterior::computeDeviations)
            .flatMap(Arrays::stream)
            .toArray(double[][]::new);
    GaussianProcessModel model =
        new GaussianProcessModel(
            likelihood,
            new ProcessFeatures(prior.kernel, meanFunction, likelihood),
            prior,
            new SharedPosterior(posterior.means, posterior.precision.invert(), deviations),
            baseScores,
            likelihood.isNumeric() ? prior.residualScale : fitOutputScale(posterior));
    return new MemberFit(
        model,
        t -> {
          TaskData task = data.tasks()[t];
          if (posterior.blocks.get(t).isEmpty()) {
            return model.fitRows(selectRows(task), task);
          }
          double[][] weights = posterior.computeDeviations(t);
          for (int k = 0; k < weights.length; k++) {
            DoubleVectors.addScaled(posterior.means[k], 1, weights[k]);
          }
          List<double[][]> leaveOneOut =
              posterior.blocks.get(t).stream()
                  .map(block -> block.predictLeaveOneOut(posterior.means, posterior.precision))
                  .toList();
          return model.createTaskFit(weights, selectRows(task).offsets(), leaveOneOut, task);
        });
  }
}
