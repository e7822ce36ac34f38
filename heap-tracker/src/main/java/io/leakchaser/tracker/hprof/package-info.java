/**
 * Reads HotSpot's heap dumps as a graph of numbered objects. The dump and every table that grows
 * with it are mapped files, so the reader's own heap holds only the classes.
 */
@NullMarked
package io.leakchaser.tracker.hprof;

import org.jspecify.annotations.NullMarked;
