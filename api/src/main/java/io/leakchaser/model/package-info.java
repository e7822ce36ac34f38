/** Annotations for the classes that the agent's options {@code models} and {@code peers} name. */
@NullMarked
package io.leakchaser.model;

import org.jspecify.annotations.NullMarked;
