/** Small programs that give a finding, and none with the argument {@code fixed}. */
@NullMarked
package io.leakchaser.examples;

import org.jspecify.annotations.NullMarked;
