package io.leakchaser.instrumentation.causes.reading;

import io.leakchaser.instrumentation.causes.flow.Use.Outcome;
import io.leakchaser.instrumentation.causes.flow.Use.Role;
import io.leakchaser.instrumentation.causes.program.Spot;

/** An instruction that a counter can be put on. */
public sealed interface Countable {
  Spot spot();

  /** The object that tells the container in question from others of its field. */
  enum Subject {
    RECEIVER,
    THIS,
    NONE
  }

  /**
   * One whose runs matter.
   *
   * @param mayBeRunning whether it may run in old code, where no counter sees it
   */
  record Point(Spot spot, Subject subject, boolean mayBeRunning) implements Countable {}

  /** One that adds, removes or looks up, and whose success matters too. */
  record Operation(Point point, Role role, Outcome outcome) implements Countable {
    @Override
    public Spot spot() {
      return point.spot;
    }
  }

  /**
   * One on the way from an add to its removal. A thread that leaves the entry behind passes it
   * last.
   *
   * @param depth how many calls it is below the method where the way starts
   * @param exit where a thread that leaves here ends up, as a return
   * @param callee the method that it calls, or the empty string
   */
  record Waypoint(Spot spot, Kind kind, int depth, Spot exit, String callee) implements Countable {
    /** How a thread can leave there. */
    public enum Kind {
      /** The add, or the call that leads to it. */
      START,
      MAY_THROW,
      /** The removal, or the call that leads to it. */
      END,
      TEST_THAT_RETURNS,
      TEST_THAT_THROWS,
      TEST_THAT_BRANCHES
    }
  }
}
