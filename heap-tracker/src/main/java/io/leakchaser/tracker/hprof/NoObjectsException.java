package io.leakchaser.tracker.hprof;

import java.io.IOException;

/** The file is a heap dump, but was cut short before its first object. */
public final class NoObjectsException extends IOException {
  private static final long serialVersionUID = 1L;

  NoObjectsException(String message) {
    super(message);
  }
}
