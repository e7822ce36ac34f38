/**
 * Rewrites method bodies so that they call the hook. {@link
 * io.leakchaser.instrumentation.Instrumenter} is the way in, and {@code Transformer} chooses each
 * class's edits. There is a package for each kind of edit, and all of them build on {@code core}.
 *
 * <p>Most of this code runs while a class is loading, perhaps one of java.lang.invoke. So it links
 * no invokedynamic: no lambdas, no record's equals or hashCode, and concatenation compiled inline.
 */
@NullMarked
package io.leakchaser.instrumentation;

import org.jspecify.annotations.NullMarked;
