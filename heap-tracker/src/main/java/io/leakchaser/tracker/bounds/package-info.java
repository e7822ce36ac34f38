/** Recognises containers that limit their own size, which are no leak while they fill. */
@NullMarked
package io.leakchaser.tracker.bounds;

import org.jspecify.annotations.NullMarked;
