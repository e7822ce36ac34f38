/**
 * Names the holders in heap dumps that users bring: the largest in one dump, or those that grew
 * between two. Objects go by their rank in the search for paths, where zero stands for the roots.
 */
@NullMarked
package io.leakchaser.tracker.dumps;

import org.jspecify.annotations.NullMarked;
