package weka.classifiers.functions.csmtl.data.io;

import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintStream;
import weka.classifiers.functions.csmtl.core.InputException;
import weka.core.Instances;
import weka.core.converters.AbstractFileLoader;
import weka.core.converters.ConverterUtils;

/** Reads the formats that only WEKA's loaders support, including those of installed packages. */
final class WekaLoaderFile {
  private WekaLoaderFile() {}

  static synchronized Instances read(TextSource source) {
    PrintStream output = System.out;
    PrintStream errors = System.err;
    // The loaders print stack traces before they fail.
    System.setOut(muteCurrentThread(output));
    System.setErr(muteCurrentThread(errors));
    try {
      return invokeLoader(source);
    } finally {
      System.setOut(output);
      System.setErr(errors);
    }
  }

  private static Instances invokeLoader(TextSource source) {
    AbstractFileLoader loader = ConverterUtils.getLoaderForFile(source.path().toFile());
    if (loader == null) {
      throw new InputException(
          "WEKA has no loader for its extension. Save it as .arff, .csv or .tsv.");
    }
    try {
      loader.setSource(source.path().toFile());
      // A loader may also fail by returning null.
      return new Instances(loader.getDataSet());
    } catch (IOException | RuntimeException e) {
      throw new InputException(
          "it is damaged, or not in the format that its name stands for (%s).",
          loader.getFileDescription());
    }
  }

  private static PrintStream muteCurrentThread(PrintStream stream) {
    Thread muted = Thread.currentThread();
    return new PrintStream(
        new OutputStream() {
          @Override
          public void write(int b) {
            if (Thread.currentThread() != muted) {
              stream.write(b);
            }
          }
        });
  }
}
