package io.leakchaser.tracker.check;

/** Why a check runs. */
public enum Trigger {
  REQUEST,
  AUTOMATIC,
  EXIT
}
