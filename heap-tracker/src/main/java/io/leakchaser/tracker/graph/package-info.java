/** A heap as a graph of numbered objects. A heap dump and a walk of the live heap both give one. */
@NullMarked
package io.leakchaser.tracker.graph;

import org.jspecify.annotations.NullMarked;
