/**
 * Decides between finding and note, from records alone. {@link io.leakchaser.tracker.verdict.Rule}
 * is the place to start.
 */
@NullMarked
package io.leakchaser.tracker.verdict;

import org.jspecify.annotations.NullMarked;
