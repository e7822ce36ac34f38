package io.leakchaser.tracker.pools;

/** A pool's takers cannot be found in this process. The message says why, as a clause. */
public final class CannotWatchException extends Exception {
  private static final long serialVersionUID = 1;

  public CannotWatchException(String reason) {
    super(reason);
  }
}
