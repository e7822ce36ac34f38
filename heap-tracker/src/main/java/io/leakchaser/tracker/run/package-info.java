/**
 * What all steps share about the run: its clocks, the stalls that it has suffered, and warnings.
 */
@NullMarked
package io.leakchaser.tracker.run;

import org.jspecify.annotations.NullMarked;
