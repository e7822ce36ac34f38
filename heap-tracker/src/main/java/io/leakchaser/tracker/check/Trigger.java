package io.leakchaser.tracker.check;

/** Why a check runs. */
public enum Trigger {
  REQUEST,
  /** A request that accepts the pause for a snapshot, however long. */
  SNAPSHOT_REQUEST,
  AUTOMATIC,
  EXIT
}
