package io.leakchaser.tracker.check;

import io.leakchaser.tracker.report.Finding;
import io.leakchaser.tracker.run.Warning;
import java.util.List;

/** What the off-heap module adds to every check. It needs neither a collection nor a snapshot. */
public interface Inspection {
  /** Gives each tracked block its stack, before a check reads those. */
  void prepare();

  /** Findings and notes. Unless the check is of the whole program, only the recent ones. */
  List<Finding> findings(boolean whole);

  /** Whether it could look at all that it was asked to. */
  boolean isComplete();

  /** The warnings that hold now, and may not at the next check. */
  List<Warning> warnings();
}
