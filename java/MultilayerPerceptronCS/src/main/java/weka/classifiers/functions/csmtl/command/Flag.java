package weka.classifiers.functions.csmtl.command;

import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Makes a setter a command-line option. Its help text is that of the {@link OptionMetadata} beside
 * it. WEKA's own parser for that annotation hides bad values and cannot turn a default off.
 */
@Retention(RetentionPolicy.RUNTIME)
@Target(ElementType.METHOD)
public @interface Flag {
  /** The option's name, without its dash. A boolean option inverts its default. */
  String value();

  /** An alternative name, which is parsed but never written. */
  String alias() default "";
}
