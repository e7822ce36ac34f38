/** Starts the agent and connects its parts. */
@NullMarked
package io.leakchaser.agent;

import org.jspecify.annotations.NullMarked;
