/**
 * Finds what is alive in a snapshot, the path to each object, and the holder of a group of paths.
 */
@NullMarked
package io.leakchaser.tracker.paths;

import org.jspecify.annotations.NullMarked;
