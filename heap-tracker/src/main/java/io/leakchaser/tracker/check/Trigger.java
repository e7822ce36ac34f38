package io.leakchaser.tracker.check;

import io.leakchaser.tracker.verdict.Evidence;

/** Why a check runs. */
public enum Trigger {
  /** The application has called LeakChaser.check(), or a leak test has ended. */
  CALL(Evidence.Occasion.ASKED),
  /** The command line or JMX has asked. */
  REQUEST(Evidence.Occasion.ASKED),
  /** A request that accepts the pause for a snapshot, however long. */
  SNAPSHOT_REQUEST(Evidence.Occasion.ASKED),
  AUTOMATIC(Evidence.Occasion.UNASKED),
  EXIT(Evidence.Occasion.EXIT),
  /** A signal is ending the JVM, and whoever sent it is waiting. */
  SIGNAL(Evidence.Occasion.UNASKED);

  private final Evidence.Occasion occasion;

  Trigger(Evidence.Occasion occasion) {
    this.occasion = occasion;
  }

  Evidence.Occasion occasion() {
    return occasion;
  }

  public boolean endsTheRun() {
    return this == EXIT || this == SIGNAL;
  }
}
