/** The command line, which runs in a JVM of its own. */
@NullMarked
package io.leakchaser.agent.cli;

import org.jspecify.annotations.NullMarked;
