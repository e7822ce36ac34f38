/**
 * What the agent asks of the JVM: its internals, collections, heap dumps and a child to read them.
 */
@NullMarked
package io.leakchaser.agent.jvm;

import org.jspecify.annotations.NullMarked;
