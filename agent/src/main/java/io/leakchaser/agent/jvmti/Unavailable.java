package io.leakchaser.agent.jvmti;

/** The native library cannot run, or cannot sample. The message says why, as a clause. */
public final class Unavailable extends Exception {
  private static final long serialVersionUID = 1;

  Unavailable(String reason) {
    super(reason);
  }
}
