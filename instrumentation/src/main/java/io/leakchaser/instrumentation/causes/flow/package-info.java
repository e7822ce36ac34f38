/** Follows a container through the code that can reach it, with ASM's analyser. */
@NullMarked
package io.leakchaser.instrumentation.causes.flow;

import org.jspecify.annotations.NullMarked;
