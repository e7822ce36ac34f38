package io.leakchaser.tracker.check;

import io.leakchaser.tracker.confirm.StoppedHeap;
import io.leakchaser.tracker.walk.LiveHeap;

/** What a check needs from the JVM. */
public interface Heap extends StoppedHeap, LiveHeap.LoadedClasses {
  LiveHeap live();

  /** The processor time of the calling thread or, where that cannot be told, the time of day. */
  long workNanos();

  /** Lets the calling thread rest for a moment, without touching its permit or its interrupt. */
  void nap();

  /** What the last collection that covered the old generation left in use; 0 if unknown. */
  long usedAfterOldCollection();

  /** Writes a line of the log that debug=true turns on. */
  void debug(String message);
}
