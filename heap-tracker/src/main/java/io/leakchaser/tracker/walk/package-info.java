/** Copies the live heap's references into a graph while the application keeps running. */
@NullMarked
package io.leakchaser.tracker.walk;

import org.jspecify.annotations.NullMarked;
