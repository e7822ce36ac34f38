/** Keeps the history of each row of the census, finds its rise, and says when to count again. */
@NullMarked
package io.leakchaser.tracker.watch;

import org.jspecify.annotations.NullMarked;
