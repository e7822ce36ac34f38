/**
 * Reads the agent's options. It runs before the application starts, so lambdas, regular expressions
 * and string concatenation, which are slow to link, are kept for errors.
 */
@NullMarked
package io.leakchaser.agent.options;

import org.jspecify.annotations.NullMarked;
