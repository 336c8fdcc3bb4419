package weka.classifiers.functions.csmtl.persistence;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.io.InvalidClassException;
import java.io.InvalidObjectException;
import java.io.ObjectInputFilter;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.zip.CRC32;
import java.util.zip.CheckedOutputStream;
import java.util.zip.GZIPInputStream;
import java.util.zip.GZIPOutputStream;
import weka.classifiers.functions.csmtl.core.InputException;
import weka.classifiers.functions.csmtl.core.Limits;
import weka.classifiers.functions.csmtl.core.OutputFile;
import weka.classifiers.functions.csmtl.model.Learner;

/** Saves and loads models in the form that the Explorer uses: the classifier, then its header. */
public final class ModelFile {
  private static final String PERCEPTRON = "weka.classifiers.functions.MultilayerPerceptronCS";

  /** "CSMT". It precedes a CRC-32 of the whole stream, in block data that WEKA does not read. */
  private static final long TRAILER_TAG = 0x43534d54;

  private static final int TRAILER_BYTES = 2 + Long.BYTES;

  /** The classifiers, the stubs of formats 1 and 2, and the classes of a WEKA header. */
  private static final ObjectInputFilter MODEL_CLASSES =
      ObjectInputFilter.Config.createFilter(
          String.join(
              ";",
              "maxdepth=64",
              PERCEPTRON,
              PERCEPTRON + "Auto",
              "weka.classifiers.functions.CsMtlClassifier",
              "weka.classifiers.functions.csmtl.data.*",
              "weka.classifiers.functions.csmtl.model.*",
              "weka.classifiers.functions.csmtl.network.**",
              "weka.classifiers.AbstractClassifier",
              "weka.core.Instances;weka.core.Attribute;weka.core.AttributeMetaInfo",
              "weka.core.NominalAttributeInfo;weka.core.DateAttributeInfo",
              "weka.core.ProtectedProperties;java.util.Properties;java.io.File",
              "java.lang.Object;java.lang.String;java.lang.Enum;java.lang.Number",
              "java.lang.Integer;java.lang.Double;java.math.RoundingMode",
              "java.util.ArrayList;java.util.Hashtable;java.util.HashMap;java.util.Map$Entry",
              "java.util.CollSer;java.util.ImmutableCollections$*",
              "java.text.*;java.util.Locale;java.util.Date;java.util.Currency",
              "java.util.Calendar;java.util.GregorianCalendar;java.util.TimeZone",
              "java.util.SimpleTimeZone;sun.util.calendar.ZoneInfo",
              "!*"));

  private ModelFile() {}

  /** Writes a model atomically. */
  public static void save(Learner classifier, String path) {
    OutputFile.checkFormat(path, ".model");
    byte[] bytes = toBytes(classifier);
    OutputFile.replace(
        path,
        temporary -> {
          try (OutputStream file = Files.newOutputStream(temporary);
              OutputStream out = path.endsWith(".gz") ? new GZIPOutputStream(file) : file) {
            out.write(bytes);
          }
        });
  }

  public static byte[] toBytes(Learner classifier) {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    CheckedOutputStream checked = new CheckedOutputStream(bytes, new CRC32());
    try (ObjectOutputStream out = new ObjectOutputStream(checked)) {
      out.writeObject(classifier);
      out.writeObject(classifier.requireModel().getHeader());
      out.flush();
      out.writeLong(TRAILER_TAG << 32 | checked.getChecksum().getValue());
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return bytes.toByteArray();
  }

  public static Learner load(String path) {
    if (!new File(path).isFile()) {
      throw new InputException("Cannot load the model %s: there is no such file.", path);
    }
    int maxBytes = (int) Math.min(Limits.FILE_BYTES / 2, Runtime.getRuntime().maxMemory() / 4);
    try (InputStream file = Files.newInputStream(Path.of(path));
        InputStream in = path.endsWith(".gz") ? new GZIPInputStream(file) : file) {
      byte[] bytes = in.readNBytes(maxBytes);
      if (in.read() >= 0) {
        throw new InputException("Cannot load the model %s: it is too large for the heap.", path);
      }
      return fromBytes(bytes, path);
    } catch (IOException e) {
      throw new InputException("Cannot load the model %s: %s.", path, e);
    }
  }

  public static Learner fromBytes(byte[] bytes) {
    return fromBytes(bytes, "in memory");
  }

  /** {@code name} is what an error calls the model. */
  public static Learner fromBytes(byte[] bytes, String name) {
    List<String> refused = new ArrayList<>();
    String cause;
    try (ObjectInputStream in = new ObjectInputStream(new ByteArrayInputStream(bytes))) {
      checkTrailer(bytes);
      in.setObjectInputFilter(
          info -> {
            ObjectInputFilter.Status status =
                info.arrayLength() > bytes.length
                    ? ObjectInputFilter.Status.REJECTED
                    : MODEL_CLASSES.checkInput(info);
            if (status == ObjectInputFilter.Status.REJECTED && info.arrayLength() < 0) {
              refused.add(
                  info.serialClass() == null
                      ? "deeply nested object"
                      : info.serialClass().getName());
            }
            return status;
          });
      if (in.readObject() instanceof Learner learner) {
        learner.requireModel();
        return learner;
      }
      cause = "it holds no classifier of this package";
    } catch (InvalidClassException e) {
      cause = describeRefusal(e, refused);
    } catch (InvalidObjectException | InputException e) {
      cause = e.getMessage().replaceFirst("\\.$", "");
    } catch (ClassNotFoundException e) {
      cause = "it holds a " + e.getMessage() + ", which is no part of a model of this package";
    } catch (IOException | RuntimeException e) {
      cause = "it is cut short, damaged or not a model file";
    }
    throw new InputException("Cannot load the model %s: %s.", name, cause);
  }

  /** A file that WEKA saved has no trailer; the checksum of {@link NodeCodec} still applies. */
  private static void checkTrailer(byte[] bytes) {
    if (bytes.length < TRAILER_BYTES) {
      return;
    }
    long trailer = ByteBuffer.wrap(bytes).getLong(bytes.length - Long.BYTES);
    CRC32 checksum = new CRC32();
    checksum.update(bytes, 0, bytes.length - TRAILER_BYTES);
    if (trailer >>> 32 == TRAILER_TAG && (int) trailer != (int) checksum.getValue()) {
      throw new InputException("it is damaged: its checksum does not match");
    }
  }

  private static String describeRefusal(InvalidClassException e, List<String> refused) {
    if (PERCEPTRON.equals(e.classname)) {
      return "version 1 of multilayerPerceptronCS saved it, and such models must be retrained";
    }
    return refused.isEmpty()
        ? "it is cut short, damaged, or from a later release of this package"
        : "it holds a " + refused.get(0) + ", which is no part of a model of this package";
  }
}
