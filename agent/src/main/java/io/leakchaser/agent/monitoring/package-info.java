/** Findings and the agent's own cost, as MBeans and as JFR events. */
@NullMarked
package io.leakchaser.agent.monitoring;

import org.jspecify.annotations.NullMarked;
