/** Edits that report new objects, threads and classes, and the linking that exempts them. */
@NullMarked
package io.leakchaser.instrumentation.allocations;

import org.jspecify.annotations.NullMarked;
