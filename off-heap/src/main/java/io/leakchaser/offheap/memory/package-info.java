/**
 * Memory outside the heap: the tables of tracked blocks and handles, and the guards around blocks.
 * All tables are on the Java heap, where a stray native write cannot reach them.
 */
@NullMarked
package io.leakchaser.offheap.memory;

import org.jspecify.annotations.NullMarked;
