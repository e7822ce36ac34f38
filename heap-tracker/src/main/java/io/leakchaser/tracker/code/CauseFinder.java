package io.leakchaser.tracker.code;

import java.time.Duration;

/** The code of this JVM. What cannot be followed gives an unknown cause, never an exception. */
public interface CauseFinder {
  /**
   * Reads the code that can reach a holder's field. No class is changed yet.
   *
   * @param patience how long to search the loaded classes for those that use the field
   */
  Inquiry open(LivePath path, Duration patience);
}
