/** Each thread's open transactions and shares, and the leak tests that they belong to. */
@NullMarked
package io.leakchaser.tracker.regions;

import org.jspecify.annotations.NullMarked;
