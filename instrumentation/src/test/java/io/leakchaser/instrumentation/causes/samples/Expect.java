package io.leakchaser.instrumentation.causes.samples;

import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;

/**
 * What must be said of a sample's field {@code held}. The line to look at has the comment {@code
 * at}, and the class's name.
 */
@Retention(RetentionPolicy.RUNTIME)
public @interface Expect {
  /** Empty if it does not matter. */
  String cause() default "";

  /** The clause, with N for each line number. */
  String why() default "";

  /** The kind, limit and proof, after counting. */
  String bound() default "none";

  /** The same from the code alone, if it matters. */
  String boundInCode() default "";

  /** The fields from the holder's target to the container; a star is its first element. */
  String[] via() default {};

  int retransformations() default -1;
}
