package weka.classifiers.functions.csmtl.ui.transfer;

import java.awt.BasicStroke;
import java.awt.Graphics2D;
import java.awt.Rectangle;
import java.awt.geom.Line2D;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.ToDoubleFunction;
import weka.classifiers.functions.csmtl.evaluation.result.Arm;
import weka.classifiers.functions.csmtl.evaluation.result.ArmResult;
import weka.classifiers.functions.csmtl.evaluation.result.Comparison;
import weka.classifiers.functions.csmtl.ui.Axis;

/** One line for each arm: a learning curve or a reliability diagram. */
final class LineChart extends ResultChart {
  private static final long serialVersionUID = 1L;

  private final transient Map<Arm, List<Point>> series;
  private final String xTitle;
  private final transient Axis xAxis;
  private final transient Axis yAxis;
  private final boolean isCalibration;

  private record Point(double x, double y) {}

  private LineChart(
      String title, String xTitle, Map<Arm, List<Point>> series, boolean isCalibration) {
    super(title);
    this.xTitle = xTitle;
    this.series = series;
    this.isCalibration = isCalibration;
    xAxis = Axis.createUpTo(isCalibration ? 1 : findMaximum(Point::x));
    yAxis = Axis.createUpTo(isCalibration ? 1 : findMaximum(Point::y));
  }

  private double findMaximum(ToDoubleFunction<Point> coordinate) {
    return series.values().stream()
        .flatMap(List::stream)
        .mapToDouble(coordinate)
        .filter(Double::isFinite)
        .max()
        .orElse(1);
  }

  static LineChart createLearningCurve(Comparison comparison) {
    Map<Arm, List<Point>> series = new TreeMap<>();
    comparison
        .curve()
        .getPoints()
        .forEach(
            (size, arms) ->
                arms.forEach(
                    arm ->
                        series
                            .computeIfAbsent(arm.getArm(), unused -> new ArrayList<>())
                            .add(new Point(size, arm.summarizeAllRows(0).mean()))));
    return new LineChart(
        comparison.summary().getFoldMetricNames().get(0),
        "Labels of the primary task",
        series,
        false);
  }

  static LineChart createCalibrationChart(Comparison comparison) {
    Map<Arm, List<Point>> series = new TreeMap<>();
    for (ArmResult arm : comparison.arms()) {
      series.put(
          arm.getArm(),
          arm.computeCalibration().stream()
              .map(bin -> new Point(bin.predicted(), bin.observed()))
              .toList());
    }
    List<String> classes = comparison.summary().schema().target().labels();
    return new LineChart(
        "Observed frequency",
        "Probability of "
            + (classes.size() == 2 ? "'" + classes.get(1) + "'" : "the predicted class"),
        series,
        true);
  }

  @Override
  void drawContent(Graphics2D g, int width, int height) {
    Rectangle plot = new Rectangle(52, 34, width - 72, height - 74);
    drawGrid(g, yAxis, plot);
    for (int tick = 0; tick <= xAxis.steps(); tick++) {
      drawText(
          g,
          SECONDARY_TEXT_COLOR,
          xAxis.formatTick(tick),
          plot.x + (double) tick / xAxis.steps() * plot.width,
          plot.getMaxY() + 11,
          ALIGN_CENTER);
    }
    drawText(
        g,
        TEXT_COLOR,
        elideText(g, xTitle, plot.width),
        plot.getCenterX(),
        plot.getMaxY() + 28,
        ALIGN_CENTER);
    if (isCalibration) {
      g.setColor(SECONDARY_TEXT_COLOR);
      g.draw(new Line2D.Double(plot.x, plot.getMaxY(), plot.getMaxX(), plot.y));
    }
    g.setStroke(new BasicStroke(2));
    int legendX = width;
    for (var entry : series.entrySet()) {
      String name = entry.getKey().getTitle();
      legendX -= g.getFontMetrics().stringWidth(name) + 10;
      drawText(g, getColor(entry.getKey()), name, legendX, 13, ALIGN_LEFT);
      Point previous = null;
      for (Point point : entry.getValue()) {
        Point pixel =
            new Point(
                plot.x + xAxis.getFraction(point.x()) * plot.width,
                plot.getMaxY() - yAxis.getFraction(point.y()) * plot.height);
        if (previous != null) {
          g.draw(new Line2D.Double(previous.x(), previous.y(), pixel.x(), pixel.y()));
        }
        g.fill(createCircle(pixel.x(), pixel.y(), 4));
        previous = pixel;
      }
    }
  }
}
