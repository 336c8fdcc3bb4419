package weka.classifiers.functions.csmtl.ui.transfer;

import java.awt.BasicStroke;
import java.awt.Color;
import java.awt.Graphics2D;
import java.awt.Rectangle;
import java.awt.geom.Line2D;
import java.util.ArrayList;
import java.util.List;
import java.util.function.DoubleUnaryOperator;
import java.util.stream.DoubleStream;
import weka.classifiers.functions.csmtl.evaluation.result.ArmResult;
import weka.classifiers.functions.csmtl.evaluation.result.Comparison;
import weka.classifiers.functions.csmtl.evaluation.result.ExperimentResult;
import weka.classifiers.functions.csmtl.evaluation.statistics.GainEstimate;
import weka.classifiers.functions.csmtl.evaluation.statistics.SummaryStatistics;
import weka.classifiers.functions.csmtl.ui.Axis;

/** A forest plot: one labelled estimate with its interval on each line. */
final class IntervalChart extends ResultChart {
  private static final long serialVersionUID = 1L;
  private static final int TOP_MARGIN = 28;
  private static final int AXIS_HEIGHT = 24;
  private static final int MIN_LABEL_HEIGHT = 12;
  private static final int MAX_LINE_HEIGHT = 44;
  private static final int MAX_IMAGE_HEIGHT = 4000;

  /** A larger loss is drawn at this bound, so that it does not compress the other intervals. */
  private static final double MAX_SHOWN_PERCENT = 100;

  private final transient List<Line> lines;
  private final transient Axis axis;
  private final boolean isSigned;

  private record Line(String label, Color color, double estimate, double low, double high) {}

  private IntervalChart(String title, List<Line> lines, boolean isSigned) {
    super(title);
    this.lines = lines;
    this.isSigned = isSigned;
    double extent =
        lines.stream()
            .flatMapToDouble(line -> DoubleStream.of(line.estimate(), line.low(), line.high()))
            .filter(Double::isFinite)
            .map(Math::abs)
            .max()
            .orElse(1);
    axis = Axis.createUpTo(isSigned ? Math.min(MAX_SHOWN_PERCENT, extent) : extent);
  }

  static IntervalChart createArmChart(Comparison comparison, int metric) {
    List<Line> lines = new ArrayList<>();
    for (ArmResult arm : comparison.getArmsWithConstant()) {
      SummaryStatistics statistics = arm.summarizeAllRows(metric);
      lines.add(
          new Line(
              arm.getArm().getTitle(),
              getColor(arm.getArm()),
              statistics.mean(),
              statistics.low(),
              statistics.high()));
    }
    return new IntervalChart(
        comparison.summary().getFoldMetricNames().get(metric) + ", with 95% interval",
        lines,
        false);
  }

  static IntervalChart createGainChart(ExperimentResult result) {
    List<Line> lines = new ArrayList<>();
    for (Comparison comparison : result.comparisons()) {
      GainEstimate gain = comparison.gain();
      Color color = gain.isPositive() ? GREEN : gain.isNegative() ? ORANGE : SECONDARY_TEXT_COLOR;
      lines.add(
          new Line(
              comparison.summary().taskNames().get(0),
              color,
              100 * gain.estimate(),
              100 * gain.low(),
              100 * gain.high()));
    }
    return new IntervalChart(
        "Gain in % of the "
            + result.comparisons().get(0).summary().getLossName()
            + ", with 90% interval",
        lines,
        true);
  }

  @Override
  int getImageHeight() {
    return Math.min(
        MAX_IMAGE_HEIGHT,
        TOP_MARGIN + AXIS_HEIGHT + Math.max(4 * MAX_LINE_HEIGHT, 18 * lines.size()));
  }

  @Override
  void drawContent(Graphics2D g, int width, int height) {
    double lineHeight =
        Math.min(MAX_LINE_HEIGHT, (height - TOP_MARGIN - AXIS_HEIGHT) / (double) lines.size());
    int labelWidth =
        Math.min(
            width / 3,
            lines.stream()
                .mapToInt(line -> g.getFontMetrics().stringWidth(line.label()))
                .max()
                .orElse(0));
    Rectangle plot =
        new Rectangle(
            labelWidth + 20,
            TOP_MARGIN,
            width - labelWidth - 44,
            (int) (lineHeight * lines.size()));
    DoubleUnaryOperator toX =
        share -> plot.x + plot.width * (isSigned ? (1 + Math.max(-1, share)) / 2 : share);
    int labelStep = plot.width / (axis.steps() * (isSigned ? 2 : 1)) < 40 ? 2 : 1;
    for (int tick = isSigned ? -axis.steps() : 0; tick <= axis.steps(); tick++) {
      double x = toX.applyAsDouble((double) tick / axis.steps());
      g.setColor(tick == 0 ? SECONDARY_TEXT_COLOR : GRID_COLOR);
      g.fillRect((int) Math.round(x), plot.y, 1, plot.height);
      if (tick % labelStep == 0) {
        drawText(
            g, SECONDARY_TEXT_COLOR, axis.formatTick(tick), x, plot.getMaxY() + 11, ALIGN_CENTER);
      }
    }
    g.setStroke(new BasicStroke(2));
    for (int i = 0; i < lines.size(); i++) {
      Line line = lines.get(i);
      double y = plot.y + (i + 0.5) * lineHeight;
      if (lineHeight >= MIN_LABEL_HEIGHT) {
        drawText(g, TEXT_COLOR, elideText(g, line.label(), labelWidth), 8, y, ALIGN_LEFT);
      }
      g.setColor(line.color());
      if (!Double.isNaN(line.high())) {
        g.draw(
            new Line2D.Double(
                toX.applyAsDouble(axis.getFraction(line.low())),
                y,
                toX.applyAsDouble(axis.getFraction(line.high())),
                y));
      }
      g.fill(
          createCircle(
              toX.applyAsDouble(axis.getFraction(line.estimate())),
              y,
              Math.min(4.5, 1 + lineHeight / 3)));
    }
  }
}
