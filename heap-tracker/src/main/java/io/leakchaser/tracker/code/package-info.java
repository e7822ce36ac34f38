/** What the tracker asks of a holder's code: why its entries stay, and whether it has a bound. */
@NullMarked
package io.leakchaser.tracker.code;

import org.jspecify.annotations.NullMarked;
