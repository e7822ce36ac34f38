/** Runs a check: picks the suspects, has them confirmed and explained, and writes the report. */
@NullMarked
package io.leakchaser.tracker.check;

import org.jspecify.annotations.NullMarked;
