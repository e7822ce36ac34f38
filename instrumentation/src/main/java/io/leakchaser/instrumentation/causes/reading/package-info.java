/** What the code alone tells: the lines that add and remove, their guards, and bounds. */
@NullMarked
package io.leakchaser.instrumentation.causes.reading;

import org.jspecify.annotations.NullMarked;
