/** Says of a holder who made its objects, who adds them, and who should remove them. */
@NullMarked
package io.leakchaser.tracker.explain;

import org.jspecify.annotations.NullMarked;
