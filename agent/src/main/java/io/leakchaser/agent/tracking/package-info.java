/** Feeds the tracker: connects it to the hooks and the JVM's sampler, and keeps its ledger tidy. */
@NullMarked
package io.leakchaser.agent.tracking;

import org.jspecify.annotations.NullMarked;
