/** Edits that report the use of an object, so that a stale one can be told from one in use. */
@NullMarked
package io.leakchaser.instrumentation.probes;

import org.jspecify.annotations.NullMarked;
