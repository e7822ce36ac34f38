/** The benchmarks of docs/performance.md. */
@NullMarked
package io.leakchaser.benchmarks;

import org.jspecify.annotations.NullMarked;
