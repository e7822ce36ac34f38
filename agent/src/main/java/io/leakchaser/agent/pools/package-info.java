/** Measures this JVM's pools beyond the heap: one gauge for each, behind {@code ProcessPools}. */
@NullMarked
package io.leakchaser.agent.pools;

import org.jspecify.annotations.NullMarked;
