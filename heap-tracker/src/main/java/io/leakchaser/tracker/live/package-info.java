/**
 * What runs while the application does: transactions, sampling and the weak references to tracked
 * objects. Whatever a hook can reach takes no lock and links no lambda.
 */
@NullMarked
package io.leakchaser.tracker.live;

import org.jspecify.annotations.NullMarked;
