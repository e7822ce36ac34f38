/** What a process can run out of: how much of each is used, its limit, and who takes from it. */
@NullMarked
package io.leakchaser.tracker.pools;

import org.jspecify.annotations.NullMarked;
