/** Tests that fork real JVMs on the packaged jar, and the harness that they share. */
@NullMarked
package io.leakchaser.it;

import org.jspecify.annotations.NullMarked;
