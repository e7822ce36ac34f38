/** Edits through which calls of the API, and the JVM's exit, reach the agent. */
@NullMarked
package io.leakchaser.instrumentation.bridge;

import org.jspecify.annotations.NullMarked;
