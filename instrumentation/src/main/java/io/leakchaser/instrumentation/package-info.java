/**
 * Rewrites method bodies so that they call the hook. {@link
 * io.leakchaser.instrumentation.Instrumenter} is the way in.
 *
 * <p>Most of this code runs while a class is loading, perhaps one of java.lang.invoke. So it links
 * no invokedynamic: no lambdas, no record's equals or hashCode, and concatenation compiled inline.
 */
@NullMarked
package io.leakchaser.instrumentation;

import org.jspecify.annotations.NullMarked;
