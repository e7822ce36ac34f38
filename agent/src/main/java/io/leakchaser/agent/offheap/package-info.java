/** Starts what lies beyond the heap: off-heap leaks, guards, models and peers. */
@NullMarked
package io.leakchaser.agent.offheap;

import org.jspecify.annotations.NullMarked;
