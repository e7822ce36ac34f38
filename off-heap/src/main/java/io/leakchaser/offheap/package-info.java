/**
 * Off-heap leaks, guards, models and peers. The agent uses them through {@link
 * io.leakchaser.offheap.OffHeapSupport}.
 */
@NullMarked
package io.leakchaser.offheap;

import org.jspecify.annotations.NullMarked;
