/**
 * Counts what each holder has in a heap graph, be that a walk of the live heap, a snapshot or a
 * dump. A census refers to no object.
 */
@NullMarked
package io.leakchaser.tracker.census;

import org.jspecify.annotations.NullMarked;
