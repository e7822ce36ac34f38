/** Settles whether suspects are alive, by a collection and a snapshot, and finds their holders. */
@NullMarked
package io.leakchaser.tracker.confirm;

import org.jspecify.annotations.NullMarked;
