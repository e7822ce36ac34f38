/** What must be in java.lang.invoke to reach the JIT's intrinsics there. Shading moves it. */
@NullMarked
package io.leakchaser.hook.invoke;

import org.jspecify.annotations.NullMarked;
