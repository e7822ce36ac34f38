/** The rewriting behind the options native, models and peers. It changes method bodies only. */
@NullMarked
package io.leakchaser.offheap.rewriting;

import org.jspecify.annotations.NullMarked;
