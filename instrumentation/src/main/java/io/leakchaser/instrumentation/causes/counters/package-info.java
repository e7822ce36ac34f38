/** Counters on single instructions, for one container, put in and taken out again. */
@NullMarked
package io.leakchaser.instrumentation.causes.counters;

import org.jspecify.annotations.NullMarked;
