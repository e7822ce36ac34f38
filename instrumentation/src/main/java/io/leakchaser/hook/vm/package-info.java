/** Stand-ins for HotSpot's own annotations, whose names shading gives them. */
@NullMarked
package io.leakchaser.hook.vm;

import org.jspecify.annotations.NullMarked;
