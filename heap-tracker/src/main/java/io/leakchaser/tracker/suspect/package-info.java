/** Picks the tracked objects that may be past their deadline. */
@NullMarked
package io.leakchaser.tracker.suspect;

import org.jspecify.annotations.NullMarked;
