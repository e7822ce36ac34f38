package io.leakchaser.tracker.code;

import java.time.Duration;

/** The code of a dumped program. What cannot be followed gives an unknown cause. */
public interface DumpCode {
  /**
   * Reads the code that can reach a holder's field.
   *
   * @param patience how long to search the dump's classes for those that use the field
   */
  Diagnosis read(HolderPath path, Duration patience);
}
