package io.leakchaser;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Makes each call of this method a transaction, which owns what its thread creates until the method
 * returns or throws. The deadline is the death of the {@link TransactionId} argument or, with none,
 * the end of the call.
 */
@Documented
@Retention(RetentionPolicy.RUNTIME)
@Target(ElementType.METHOD)
public @interface Transaction {
  /** Returns how objects that outlive the deadline are judged. */
  Mode mode() default Mode.INFER;
}
