package io.leakchaser.model;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Implements methods of a real class, native or not. Each public static method replaces its
 * namesake, and takes the receiver first if that has one. One named {@code $clinit} replaces the
 * static initialiser.
 */
@Documented
@Retention(RetentionPolicy.CLASS)
@Target(ElementType.TYPE)
public @interface Peer {
  /** Returns the binary name of the real class, such as {@code java.util.Date}. */
  String value();
}
