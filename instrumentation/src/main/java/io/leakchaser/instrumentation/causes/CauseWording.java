package io.leakchaser.instrumentation.causes;

import io.leakchaser.instrumentation.causes.counters.Observation.Exit;
import io.leakchaser.instrumentation.causes.counters.Observation.Mismatch;
import io.leakchaser.instrumentation.causes.flow.Use.Outcome;
import io.leakchaser.instrumentation.causes.flow.Use.Role;
import io.leakchaser.instrumentation.causes.program.Spot;
import io.leakchaser.instrumentation.causes.reading.ContainerCode.Removal;
import io.leakchaser.instrumentation.causes.reading.Countable.Waypoint;
import org.jspecify.annotations.Nullable;

/** Each pattern in words, as a clause. */
final class CauseWording {
  private CauseWording() {}

  static String noRemoval(Spot add) {
    return name(add) + " adds it" + atLine(add) + ", and no loaded code takes anything out";
  }

  static String noRemovalByItsUsers(Spot add) {
    return name(add)
        + " adds it"
        + atLine(add)
        + "; no code that uses the container takes anything out, and it has dropped nothing by itself";
  }

  static String notRun(Removal removal, boolean methodRuns, @Nullable Exit exit) {
    Spot spot = removal.origin();
    String would = name(spot) + " would remove it" + atLine(spot) + ", but ";
    String entrance = removal.entrance();
    if (!methodRuns) {
      return would
          + "does not run"
          + (entrance == null || entrance.equals(name(spot))
              ? ""
              : "; " + entrance + "() leads to it");
    } else if (removal.operation().outcome() == Outcome.COMPUTED) {
      return would + "the function there never returns null";
    }
    boolean isOnWay = exit != null && exit.waypoint().spot().method().equals(spot.method());
    return would
        + (exit != null && isOnWay ? leaving(exit, spot) : "runs without ever getting there");
  }

  static String skipped(Removal removal, Exit exit) {
    Spot spot = removal.operation().spot();
    return name(spot) + " removes it" + atLine(spot) + ", but not when " + leaving(exit, spot);
  }

  private static String leaving(Exit exit, Spot removal) {
    Waypoint waypoint = exit.waypoint();
    boolean isSameMethod = waypoint.spot().method().equals(removal.method());
    String method = isSameMethod ? "it" : name(waypoint.spot());
    String exception = exit.exception();
    String thrown =
        " throws" + (exception == null ? "" : " " + exception.replaceFirst(".*[.$]", ""));
    String line = atLine(waypoint.exit());
    return switch (waypoint.kind()) {
      case TEST_THAT_RETURNS -> method + " returns" + line;
      case TEST_THAT_BRANCHES -> method + " branches away" + line;
      case TEST_THAT_THROWS -> method + thrown + line;
      case START, MAY_THROW, END ->
          waypoint.callee().isEmpty()
              ? method + thrown + line
              : waypoint.callee() + "()" + thrown + line + (isSameMethod ? "" : " of " + method);
    };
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
