package io.leakchaser.instrumentation.causes;

import static java.util.Comparator.comparing;

import io.leakchaser.instrumentation.causes.counters.Observation;
import io.leakchaser.instrumentation.causes.counters.Observation.Count;
import io.leakchaser.instrumentation.causes.counters.Observation.Exit;
import io.leakchaser.instrumentation.causes.counters.Observation.Mismatch;
import io.leakchaser.instrumentation.causes.flow.Trace.Doubt;
import io.leakchaser.instrumentation.causes.flow.Use.Outcome;
import io.leakchaser.instrumentation.causes.flow.Use.Role;
import io.leakchaser.instrumentation.causes.program.Spot;
import io.leakchaser.instrumentation.causes.reading.ContainerCode;
import io.leakchaser.instrumentation.causes.reading.ContainerCode.Removal;
import io.leakchaser.instrumentation.causes.reading.Countable.Operation;
import io.leakchaser.instrumentation.causes.reading.Countable.Waypoint;
import io.leakchaser.instrumentation.causes.reading.Meeting.Order;
import io.leakchaser.tracker.explain.Cause;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Says why entries stay, as a pure function of the code and of what its counters saw. */
final class CauseRules {
  /** Fewer entries than this may only be on their way out. */
  static final int FEWEST_ENTRIES = 5;

  private final ContainerCode reading;
  private final Observation seen;
  private final Balance balance;
  private final @Nullable Order order;

  private CauseRules(
      ContainerCode reading, Observation seen, Balance balance, @Nullable Order order) {
    this.reading = reading;
    this.seen = seen;
    this.balance = balance;
    this.order = order;
  }

  static Cause fromCode(ContainerCode reading) {
    if (!reading.removals().isEmpty() || !reading.doubts().isEmpty() || reading.adds().isEmpty()) {
      return unknown(reading, null);
    }
    // What a constructor puts in does not grow.
    Spot add =
        reading.adds().stream()
            .map(Operation::spot)
            .min(comparing(spot -> spot.method().isInitialiser()))
            .orElseThrow();
    return cause(reading, Cause.NO_REMOVAL, add, null, CauseWording.noRemoval(add));
  }

  /** The order is that of the add and the removal in their common caller, if it was looked for. */
  static Cause fromCounts(ContainerCode reading, Observation seen, @Nullable Order order) {
    long added = Balance.entries(reading.adds(), seen);
    if (seen.growth() < FEWEST_ENTRIES && added < FEWEST_ENTRIES) {
      return fromCode(reading);
    }
    Balance balance = Balance.of(reading, seen);
    if (balance == null || balance.stayed() < FEWEST_ENTRIES) {
      // The only line that adds stays the answer if it runs in old code.
      return added == 0
              && reading.adds().size() == 1
              && reading.adds().get(0).point().mayBeRunning()
          ? fromCode(reading)
          : unknown(reading, null);
    }
    Cause cause = new CauseRules(reading, seen, balance, order).judge();
    return cause != null ? cause : unknown(reading, balance.removedShare());
  }

  private @Nullable Cause judge() {
    if (reading.removals().isEmpty()) {
      return noRemoval();
    }
    Removal missing =
        reading.removals().stream()
            .max(comparing(removal -> misses(removal).misses()))
            .orElseThrow();
    Count misses = misses(missing);
    if (standForEntries(misses)) {
      return cause(
          Cause.REMOVAL_MISSES,
          missing.operation().spot(),
          CauseWording.misses(missing, misses.mismatch()));
    }
    return balance.removed() > 0 ? skipped() : notRun();
  }

  private @Nullable Cause noRemoval() {
    Spot add =
        reading.adds().stream()
            .max(comparing(each -> seen.of(each).entries()))
            .orElseThrow()
            .spot();
    if (reading.doubts().isEmpty()) {
      return cause(Cause.NO_REMOVAL, add, CauseWording.noRemoval(add));
    }
    // A library's container has shown that it keeps all, unless it has a limit that is yet to come.
    return reading.doubts().contains(Doubt.ESCAPES) || !reading.limits().isEmpty()
        ? null
        : cause(Cause.NO_REMOVAL, add, CauseWording.noRemovalByItsUsers(add));
  }

  private Count misses(Removal removal) {
    return Stream.concat(Stream.of(removal.operation()), removal.lookUps().stream())
        .map(seen::of)
        .max(comparing(Count::misses))
        .orElseThrow();
  }

  /** There is one for each entry that stays, and they do not come just before their adds. */
  private boolean standForEntries(Count misses) {
    boolean isProven =
        misses.mismatch() == Mismatch.CHANGED_KEY || misses.mismatch() == Mismatch.NEW_LAMBDA;
    return isAbout(misses.misses(), (double) balance.stayed())
        && seen.addedAfterMiss() < misses.misses() / 2
        && (isProven || (order != null && order != Order.REMOVAL_FIRST));
  }

  private @Nullable Cause skipped() {
    Removal removal =
        reading.removals().stream()
            .max(comparing(each -> seen.of(each.operation()).entries()))
            .orElseThrow();
    Exit exit = exit();
    if (exit != null) {
      return cause(
          Cause.REMOVAL_SKIPPED, exit.waypoint().exit(), CauseWording.skipped(removal, exit));
    }
    boolean isApart = order == Order.APART || order == Order.REMOVAL_FIRST;
    // Entries that only go round, as periodic tasks do, were never on their way out.
    return isApart && seen.addedAgain() < balance.removed() / 2 + 1
        ? cause(
            Cause.REMOVAL_SKIPPED,
            removal.operation().spot(),
            CauseWording.skipped(removal, balance.removedShare()))
        : null;
  }

  /** Where most of the entries that stay were left, if the ways' counters account for them. */
  private @Nullable Exit exit() {
    List<Exit> exits = seen.exits().stream().filter(CauseRules::isExit).toList();
    double expected = (double) balance.stayed() * seen.followed() / balance.added();
    // Where other threads remove the entries, leaving the way is what all calls do.
    if (expected < 2
        || seen.arrived() < (seen.followed() - expected) / 2 - 2
        || !isAbout(exits.stream().mapToLong(Exit::entries).sum(), expected)
        || seen.unplaced().stream().anyMatch(Waypoint.class::isInstance)) {
      return null;
    }
    return exits.stream().max(comparing(Exit::entries)).orElse(null);
  }

  /** A thread that was last seen at a call which has not thrown is still in it. */
  private static boolean isExit(Exit exit) {
    return switch (exit.waypoint().kind()) {
      case START, MAY_THROW, END -> exit.exception() != null;
      case TEST_THAT_RETURNS, TEST_THAT_THROWS, TEST_THAT_BRANCHES -> true;
    };
  }

  private @Nullable Cause notRun() {
    if (reading.removals().stream().anyMatch(this::mayMissUnseen)) {
      return null;
    }
    return reading.removals().stream()
        .filter(
            removal ->
                seen.of(removal.operation()).runs() == 0
                    || removal.operation().outcome() == Outcome.COMPUTED)
        .min(
            comparing(Removal::isOnlyAfterException)
                .thenComparing(this::callsFromWhatRan)
                .thenComparing(
                    removal ->
                        !(seen.hasWeakKeys()
                            && removal.operation().role() == Role.REMOVE_COLLECTED))
                .thenComparing(removal -> removal.operation().role())
                .thenComparing(removal -> !removal.isCalled()))
        .map(
            removal ->
                cause(
                    Cause.REMOVAL_NOT_RUN,
                    removal.origin(),
                    CauseWording.notRun(removal, callsFromWhatRan(removal) == 0, exit())))
        .orElse(null);
  }

  /** Whether it may run and take nothing out, with no counter to say for which keys. */
  private boolean mayMissUnseen(Removal removal) {
    Operation operation = removal.operation();
    boolean hasRun = seen.of(operation).runs() > 0;
    boolean isHidden =
        operation.point().mayBeRunning()
            || seen.unplaced().contains(operation)
            || (operation.outcome() == Outcome.UNSEEN
                && (hasRun || operation.spot().method().isInitialiser()));
    return (operation.role() == Role.REMOVE_MATCHING && hasRun)
        || (operation.role() == Role.REMOVE_KEY && isHidden);
  }

  /** 0 if its own method ran, 1 if a caller of that did, and else 2. */
  private int callsFromWhatRan(Removal removal) {
    List<Boolean> ran =
        removal.approaches().stream().map(point -> seen.of(point).runs() > 0).toList();
    return ran.contains(true) ? Math.min(1, ran.indexOf(true)) : 2;
  }

  private static boolean isAbout(long count, double expected) {
    return count >= expected * 0.6 && count <= expected * 1.5 + 2;
  }

  private Cause cause(String pattern, Spot at, String why) {
    return cause(reading, pattern, at, balance.removedShare(), why);
  }

  private static Cause unknown(ContainerCode reading, @Nullable Double share) {
    return cause(reading, Cause.UNKNOWN, null, share, null);
  }

  private static Cause cause(
      ContainerCode reading,
      String pattern,
      @Nullable Spot at,
      @Nullable Double share,
      @Nullable String why) {
    return new Cause(
        pattern,
        at == null ? null : at.frame(),
        frames(reading.adds().stream()),
        frames(reading.removals().stream().map(Removal::operation)),
        share,
        why);
  }

  private static List<String> frames(Stream<Operation> operations) {
    return operations.map(operation -> operation.spot().frame()).distinct().toList();
  }
}
