package weka.classifiers.functions.csmtl.ui.transfer;

import java.awt.Component;
import java.awt.Dimension;
import java.util.stream.IntStream;
import javax.swing.JTable;
import javax.swing.table.AbstractTableModel;
import javax.swing.table.DefaultTableCellRenderer;
import weka.classifiers.functions.csmtl.model.TextTable;
import weka.classifiers.functions.csmtl.ui.Widgets;

/** Shows a {@link ResultTable}, with columns as wide as their content. */
final class ResultTableView extends JTable {
  private static final long serialVersionUID = 1L;
  private static final int DECIMALS = 3;
  private static final int MEASURED_ROWS = 100;
  private static final int MAX_COLUMN_WIDTH = 160;

  ResultTableView(String name, ResultTable content) {
    super(
        new AbstractTableModel() {
          @Override
          public int getRowCount() {
            return content.rows().size();
          }

          @Override
          public int getColumnCount() {
            return content.titles().size();
          }

          @Override
          public String getColumnName(int column) {
            return content.titles().get(column).replace('_', ' ');
          }

          @Override
          public Object getValueAt(int row, int column) {
            return content.rows().get(row).get(column);
          }
        });
    setName(name);
    setFillsViewportHeight(true);
    getTableHeader().setReorderingAllowed(false);
    setDefaultRenderer(
        Object.class,
        Widgets.disableHtml(
            new DefaultTableCellRenderer() {
              @Override
              protected void setValue(Object cell) {
                setHorizontalAlignment(cell instanceof Number ? TRAILING : LEADING);
                super.setValue(
                    cell instanceof Double number
                        ? TextTable.formatNumber(number, DECIMALS)
                        : cell);
              }
            }));
    setIntercellSpacing(new Dimension(Widgets.GAP, 1));
    IntStream.range(0, getColumnCount()).forEach(this::fitColumn);
  }

  private void fitColumn(int column) {
    Component title =
        getTableHeader()
            .getDefaultRenderer()
            .getTableCellRendererComponent(this, getColumnName(column), false, false, -1, column);
    int width =
        IntStream.range(0, Math.min(getRowCount(), MEASURED_ROWS))
            .map(
                row ->
                    prepareRenderer(getCellRenderer(row, column), row, column)
                        .getPreferredSize()
                        .width)
            .reduce(title.getPreferredSize().width, Math::max);
    getColumnModel()
        .getColumn(column)
        .setPreferredWidth(Math.min(MAX_COLUMN_WIDTH, width + 2 * Widgets.GAP));
  }

  /** Fills any spare width, but scrolls rather than truncate a value. */
  @Override
  public boolean getScrollableTracksViewportWidth() {
    return getPreferredSize().width <= getParent().getWidth();
  }
}
