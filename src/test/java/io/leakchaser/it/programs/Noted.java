package io.leakchaser.it.programs;

import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/** This field must be the holder of a note, and of no finding. */
@Retention(RetentionPolicy.RUNTIME)
@Target(ElementType.FIELD)
public @interface Noted {
  /** A part of the note's reason. */
  String value() default "";
}
