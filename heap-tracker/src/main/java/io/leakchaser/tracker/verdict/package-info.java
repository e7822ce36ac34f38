/** Tells a leak from healthy growth. Everything here is a pure function of birth records. */
@NullMarked
package io.leakchaser.tracker.verdict;

import org.jspecify.annotations.NullMarked;
