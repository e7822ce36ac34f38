package io.leakchaser.it.programs;

import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * The scenario must give just one finding. On a field, that field is its holder; on several, any of
 * them may be. On the scenario itself, {@link #holder} names it.
 */
@Retention(RetentionPolicy.RUNTIME)
@Target({ElementType.FIELD, ElementType.TYPE})
public @interface Reported {
  /** The finding's class, or void where the contract leaves it open. */
  Class<?> type() default Item.class;

  /** The true number of objects, or 0 for any. */
  long count() default 0;

  /** The scenario's method that names the transaction, or empty for any. */
  String transaction() default "";

  /** A holder outside the scenario, or empty for any. */
  String holder() default "";
}
