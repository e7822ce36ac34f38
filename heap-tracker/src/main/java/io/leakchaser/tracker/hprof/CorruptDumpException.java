package io.leakchaser.tracker.hprof;

import java.io.IOException;

/** The file is not a whole, well-formed heap dump. */
public final class CorruptDumpException extends IOException {
  private static final long serialVersionUID = 1L;

  CorruptDumpException(String message) {
    super(message);
  }
}
