package weka.classifiers.functions.csmtl.command;

import java.util.List;
import java.util.stream.Stream;
import weka.classifiers.evaluation.output.prediction.PlainText;
import weka.classifiers.functions.csmtl.model.Learner;
import weka.core.Instances;

/**
 * Prints a saved model's predictions (-l, -T and -p) with WEKA's formatter but without its
 * evaluation, which would load the model again and parse the file slowly.
 */
final class PredictionListing extends PlainText {
  private static final long serialVersionUID = 1L;

  /** Whether the command has -p, and no option that needs WEKA's evaluation. */
  static boolean supportsArguments(Arguments arguments) {
    Arguments remaining = new Arguments(arguments.toArray());
    List.of("-p", "-T", "-l", "-c").forEach(remaining::removeOption);
    return arguments.hasOption("-p")
        && Stream.of(remaining.toArray()).allMatch("-distribution"::equals);
  }

  static String format(Learner classifier, Instances test, Arguments arguments) throws Exception {
    String columns = arguments.getValue("-p").orElseThrow();
    PredictionListing listing = new PredictionListing();
    listing.setHeader(test);
    if (!columns.equals("0")) {
      listing.setAttributes(columns);
    }
    listing.setOutputDistribution(arguments.hasOption("-distribution"));
    listing.setBuffer(new StringBuffer("\n\n=== Predictions on test data ===\n\n"));
    listing.print(classifier, test);
    return listing.getBuffer().toString();
  }

  /** Omits the superclass's two file system calls for each token. */
  @Override
  protected void append(String text) {
    m_Buffer.append(text);
  }
}
