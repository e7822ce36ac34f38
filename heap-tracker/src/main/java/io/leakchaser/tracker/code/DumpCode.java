package io.leakchaser.tracker.code;

import java.time.Duration;
import java.util.Collection;

/** The code of a dumped program. What cannot be followed gives an unknown cause. */
public interface DumpCode {
  /** Finds the class files of a dump's classes. */
  interface Source {
    DumpCode of(Collection<String> loadedClasses);
  }

  /**
   * Reads the code that can reach a holder's field.
   *
   * @param patience how long to search the dump's classes for those that use the field
   */
  Diagnosis read(HolderPath path, Duration patience);
}
