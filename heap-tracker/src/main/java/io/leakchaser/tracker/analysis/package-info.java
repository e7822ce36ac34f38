/** Judges the suspects in a snapshot. It runs in a child JVM, away from the application's heap. */
@NullMarked
package io.leakchaser.tracker.analysis;

import org.jspecify.annotations.NullMarked;
