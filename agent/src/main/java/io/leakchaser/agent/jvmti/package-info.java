/** The Java side of the native library: the JVM's sampler, and the roots that Java cannot see. */
@NullMarked
package io.leakchaser.agent.jvmti;

import org.jspecify.annotations.NullMarked;
