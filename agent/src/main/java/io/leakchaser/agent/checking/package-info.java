/** Runs the checks on the agent's own threads, and publishes their reports. */
@NullMarked
package io.leakchaser.agent.checking;

import org.jspecify.annotations.NullMarked;
