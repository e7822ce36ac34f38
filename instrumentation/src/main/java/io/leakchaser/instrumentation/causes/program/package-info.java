/** A program's class files, read on demand and within limits. Nothing here loads a class. */
@NullMarked
package io.leakchaser.instrumentation.causes.program;

import org.jspecify.annotations.NullMarked;
