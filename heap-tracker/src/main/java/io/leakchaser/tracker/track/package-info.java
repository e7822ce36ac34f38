/**
 * Keeps a weak record of each object that is sampled, asserted about or made in a CHECK
 * transaction.
 */
@NullMarked
package io.leakchaser.tracker.track;

import org.jspecify.annotations.NullMarked;
