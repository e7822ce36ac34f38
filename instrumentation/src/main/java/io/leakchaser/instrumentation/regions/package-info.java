/** Finds the methods that are transactions or shares, and makes them open and close those. */
@NullMarked
package io.leakchaser.instrumentation.regions;

import org.jspecify.annotations.NullMarked;
