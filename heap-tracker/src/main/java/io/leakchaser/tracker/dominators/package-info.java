/** Finds the dominator tree of a graph too large for the Java heap. */
@NullMarked
package io.leakchaser.tracker.dominators;

import org.jspecify.annotations.NullMarked;
