package io.leakchaser.agent.jvmti;

/** The native library cannot run, or cannot sample. The message says why, as a clause. */
public final class LibraryUnavailableException extends Exception {
  private static final long serialVersionUID = 1;

  LibraryUnavailableException(String reason) {
    super(reason);
  }
}
