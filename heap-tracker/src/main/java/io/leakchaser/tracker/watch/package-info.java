/** Measures each known holder, and the heap, again and again, and decides when to walk the heap. */
@NullMarked
package io.leakchaser.tracker.watch;

import org.jspecify.annotations.NullMarked;
