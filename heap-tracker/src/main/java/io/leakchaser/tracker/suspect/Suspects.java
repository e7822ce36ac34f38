package io.leakchaser.tracker.suspect;

import io.leakchaser.tracker.offheap.Origins;
import io.leakchaser.tracker.paths.FrameStrings;
import io.leakchaser.tracker.regions.Owner;
import io.leakchaser.tracker.track.Asserted;
import io.leakchaser.tracker.track.TestScope;
import io.leakchaser.tracker.track.Tracked;
import io.leakchaser.tracker.track.Tracker;
import java.lang.ref.Reference;
import java.util.AbstractList;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The tracked objects that one exact look is about, numbered by their position. */
public final class Suspects {
  private final List<Tracked> records;
  private final boolean withSamples;
  private final String testClass;

  /** The transactions that had not ended, whose objects are not yet due. */
  private final Set<Owner> open = new HashSet<>();

  /**
   * Takes what might be past its deadline now. A collection that comes later then covers it all.
   *
   * @param withSamples whether the look is to count the heap too, and needs samples to explain that
   */
  public Suspects(Tracker tracker, @Nullable TestScope scope, boolean withSamples) {
    this.withSamples = withSamples;
    testClass = scope == null ? "" : scope.testClass();
    records = tracker.ledger().all();
    for (Tracked record : records) {
      Owner owner = record.owner();
      if (owner != null && !owner.hasEnded()) {
        open.add(owner);
      }
    }
    records.removeIf(
        record ->
            (scope != null && !scope.includes(record))
                || (!withSamples && claim(record) == Suspect.Claim.NONE));
  }

  private Suspect.Claim claim(Tracked record) {
    if (record instanceof Asserted assertion) {
      return assertion.mayBeDue() ? Suspect.Claim.ASSERTED : Suspect.Claim.NONE;
    }
    return record.isExact() && !record.isShared() && !open.contains(record.owner())
        ? Suspect.Claim.CHECKED
        : Suspect.Claim.NONE;
  }

  public boolean callForALook() {
    return withSamples || !records.isEmpty();
  }

  public void dropCleared() {
    records.removeIf(Tracked::isCleared);
  }

  public List<Tracked> records() {
    return records;
  }

  /** Whether a collection, if it could be trusted, has shown the record to be a violation. */
  public boolean looksViolated(Tracked record) {
    return claim(record) != Suspect.Claim.NONE && record.looksOverdue();
  }

  public Marker marker() {
    return new Marker(
        records.toArray(new Reference<?>[0]),
        records.stream().map(Suspects::deadline).toArray(Reference<?>[]::new),
        testClass);
  }

  /** The reference whose referent's death is the record's deadline. */
  private static @Nullable Reference<?> deadline(Tracked record) {
    return record instanceof Asserted assertion ? assertion.outliver() : record.owner();
  }

  /** A view, as a list of them all would double the agent's memory. */
  public List<Suspect> described() {
    return new AbstractList<>() {
      @Override
      public Suspect get(int number) {
        return describe(records.get(number));
      }

      @Override
      public int size() {
        return records.size();
      }
    };
  }

  private Suspect describe(Tracked record) {
    Owner owner = record.owner();
    List<String> site = record.isBlock() ? Origins.trim(record.stack()) : record.site().asStack();
    return new Suspect(
        claim(record),
        owner == null ? 0 : System.identityHashCode(owner),
        record.weight(),
        origin(record),
        site.isEmpty() ? 0 : jdkMaker(site.get(0)));
  }

  private static int jdkMaker(String frame) {
    return FrameStrings.isJdk(frame)
        ? Suspect.familyOf(frame.substring(0, frame.lastIndexOf('.', frame.indexOf('('))))
        : 0;
  }

  private static int origin(Tracked record) {
    if (record instanceof Asserted assertion) {
      return Objects.hash(record.site().key(), assertion.form().name());
    }
    return switch (record.sort()) {
      case BLOCK -> Origins.of(record.stack()).hashCode();
      case THREAD -> FrameStrings.origin(record.stack()).hashCode();
      case OBJECT -> 0;
    };
  }
}
