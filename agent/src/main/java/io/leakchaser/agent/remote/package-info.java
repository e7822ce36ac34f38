/** What the command line and the agent say to each other, through the JDK's attach mechanism. */
@NullMarked
package io.leakchaser.agent.remote;

import org.jspecify.annotations.NullMarked;
