package io.leakchaser.tracker.pools;

import java.util.List;

/** Finds who takes from one pool, until it is closed. */
public interface TakerWatch extends AutoCloseable {
  /**
   * The takers that have something outstanding, the largest first. It also reaches libraries that
   * were loaded since, so it should be called every few seconds.
   *
   * @throws CannotWatchException if the watch had to stand aside, and has closed itself
   */
  List<Taker> poll() throws CannotWatchException;

  /** Takes every hook out. To close it again does nothing. */
  @Override
  void close();
}
