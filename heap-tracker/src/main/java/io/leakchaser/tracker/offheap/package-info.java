/** What a check needs to know about off-heap blocks. The module off-heap tracks them. */
@NullMarked
package io.leakchaser.tracker.offheap;

import org.jspecify.annotations.NullMarked;
