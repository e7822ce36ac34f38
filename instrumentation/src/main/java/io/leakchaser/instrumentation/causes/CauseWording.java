package io.leakchaser.instrumentation.causes;

import io.leakchaser.instrumentation.causes.counters.Observation.Exit;
import io.leakchaser.instrumentation.causes.counters.Observation.Mismatch;
import io.leakchaser.instrumentation.causes.flow.Use.Outcome;
import io.leakchaser.instrumentation.causes.flow.Use.Role;
import io.leakchaser.instrumentation.causes.program.Spot;
import io.leakchaser.instrumentation.causes.reading.Countable.Waypoint;
import io.leakchaser.instrumentation.causes.reading.Reading.Removal;

/** Each pattern in words, as a clause. */
final class CauseWording {
  private CauseWording() {}

  static String noRemoval(Spot add) {
    return name(add) + " adds it" + atLine(add) + ", and no loaded code takes anything out";
  }

  static String notRun(Removal removal, boolean methodRuns) {
    Spot spot = removal.operation().spot();
    Spot guard = removal.guard();
    String would = name(spot) + " would remove it" + atLine(spot);
    if (removal.operation().outcome() == Outcome.COMPUTED && methodRuns) {
      return would + ", but the function there never returns null";
    } else if (methodRuns && guard != null) {
      return would + ", but the test" + atLine(guard) + " never lets it";
    }
    String entrance = removal.entrance();
    return entrance == null || entrance.equals(name(spot))
        ? would + ", but " + (methodRuns ? "does not get there" : "is not called")
        : would + ", but does not run; " + entrance + "() leads to it";
  }

  static String skipped(Removal removal, Exit exit) {
    Spot spot = removal.operation().spot();
    Waypoint waypoint = exit.waypoint();
    String method = waypoint.spot().method().equals(spot.method()) ? "it" : name(waypoint.spot());
    String exception =
        exit.exception() == null ? "" : " " + exit.exception().replaceFirst(".*\\.", "");
    String when =
        switch (waypoint.kind()) {
          case TEST_THAT_RETURNS -> method + " returns";
          case TEST_THAT_BRANCHES -> method + " branches away";
          case TEST_THAT_THROWS -> method + " throws" + exception;
          case START, MAY_THROW, END ->
              (waypoint.callee().isEmpty() ? method : waypoint.callee() + "()")
                  + " throws"
                  + exception;
        };
    String where = method.equals("it") || when.startsWith(method) ? "" : " of " + method;
    return name(spot)
        + " removes it"
        + atLine(spot)
        + ", but not when "
        + when
        + atLine(waypoint.exit())
        + where;
  }

  static String skipped(Removal removal, double removedShare) {
    Spot spot = removal.operation().spot();
    long percent = Math.max(1, Math.min(99, Math.round(removedShare * 100)));
    return name(spot)
        + " removes it"
        + atLine(spot)
        + ", but runs for only about "
        + percent
        + "% of the entries";
  }

  static String misses(Removal removal, Mismatch mismatch) {
    Spot spot = removal.operation().spot();
    String reason =
        switch (mismatch) {
          case NEW_LAMBDA -> "it is given a new lambda, which equals no other";
          case CHANGED_KEY -> "its key no longer has the hash or the order that it was added with";
          case OTHER_CLASS -> "its key is of another class than the one that was added";
          case OTHER_KEY ->
              removal.operation().role() == Role.REMOVE_MATCHING
                  ? "its test matches no entry"
                  : "its key does not equal the one that was added";
        };
    return name(spot) + " tries to remove it" + atLine(spot) + ", but finds nothing: " + reason;
  }

  private static String name(Spot spot) {
    return spot.method().shortName();
  }

  private static String atLine(Spot spot) {
    return spot.line() > 0 ? " at line " + spot.line() : "";
  }
}
