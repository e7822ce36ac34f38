package io.leakchaser.tracker.run;

/** Changes to loaded classes, each of which stops the application for a moment. */
public interface Rewrites {
  /** Whether one is affordable now, unasked. */
  boolean mayChange();

  /** Runs one, and counts its pause. */
  void change(Runnable retransformation);
}
