/** Says why a container's entries stay, from its code and from counters in that code. */
@NullMarked
package io.leakchaser.instrumentation.causes;

import org.jspecify.annotations.NullMarked;
