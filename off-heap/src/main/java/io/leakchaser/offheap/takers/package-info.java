/** Finds who takes from malloc, from descriptors and from Netty's pools, while they are watched. */
@NullMarked
package io.leakchaser.offheap.takers;

import org.jspecify.annotations.NullMarked;
