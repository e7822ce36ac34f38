package io.leakchaser.tracker.check;

import io.leakchaser.tracker.analysis.Marker;
import io.leakchaser.tracker.analysis.Suspect;
import io.leakchaser.tracker.live.Asserted;
import io.leakchaser.tracker.live.GrowingArray;
import io.leakchaser.tracker.live.NativeAllocations;
import io.leakchaser.tracker.live.Owner;
import io.leakchaser.tracker.live.TestScope;
import io.leakchaser.tracker.live.Tracked;
import io.leakchaser.tracker.live.Tracker;
import io.leakchaser.tracker.live.TransactionType;
import io.leakchaser.tracker.offheap.Block;
import io.leakchaser.tracker.offheap.Origins;
import io.leakchaser.tracker.verdict.ArrayGrowth;
import io.leakchaser.tracker.verdict.Growth;
import io.leakchaser.tracker.verdict.Moment;
import io.leakchaser.tracker.verdict.Survivor;
import java.lang.ref.Reference;
import java.util.AbstractList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The tracked objects that one check is about, numbered by their position. */
final class Suspects {
  private final Moment now;
  private final List<TransactionType> types;
  private final List<Long> typeCounts;
  private final Map<TransactionType, Integer> typeNumbers = new HashMap<>();
  private final List<Tracked> records;
  private final boolean beyondHeap;

  /**
   * Takes what might be past its deadline now. A collection that comes later then covers it all.
   */
  Suspects(Tracker tracker, List<Tracked> all, @Nullable Object scope) {
    now = tracker.clock().now();
    beyondHeap = tracker.inspection() != null;
    types = tracker.regions().types();
    typeCounts = types.stream().map(TransactionType::count).toList();
    types.forEach(type -> typeNumbers.put(type, typeNumbers.size()));
    boolean inferring = types.isEmpty() || types.stream().anyMatch(type -> !type.isCheck());
    all.removeIf(
        record ->
            !isSuspect(record, inferring)
                || (scope != null && !new TestScope(tracker, scope).includes(record)));
    records = all;
  }

  private boolean isSuspect(Tracked record, boolean inferring) {
    if (record instanceof Asserted assertion) {
      return assertion.mayBeDue();
    }
    if (record instanceof GrowingArray array && array.steps().size() < ArrayGrowth.FEWEST_STEPS) {
      return false;
    }
    if (record.isShared()) {
      return false;
    }
    Owner owner = record.owner();
    if (owner != null) {
      return owner.hasEnded();
    }
    // What came before the first transaction is the program's start-up.
    return inferring && (now.transactions() == 0 || record.birth().transactions() > 0);
  }

  void dropCleared() {
    records.removeIf(Tracked::isCleared);
  }

  /** Whether the record is of an off-heap block or handle that has not been freed. */
  boolean isBlock(Tracked record) {
    return beyondHeap && NativeAllocations.mayBeNative(record) && record.get() instanceof Block;
  }

  List<String> stackOf(Tracked record) {
    return beyondHeap ? NativeAllocations.trim(record.stack()) : record.stack();
  }

  Moment now() {
    return now;
  }

  List<Tracked> records() {
    return records;
  }

  List<TransactionType> types() {
    return types;
  }

  List<Long> typeCounts() {
    return typeCounts;
  }

  long countOf(TransactionType type) {
    return typeCounts.get(Objects.requireNonNull(typeNumbers.get(type)));
  }

  Marker marker(long number) {
    return new Marker(
        number,
        records.toArray(new Reference<?>[0]),
        records.stream()
            .map(
                record ->
                    record instanceof Asserted assertion ? assertion.outliver() : record.owner())
            .toArray(Reference<?>[]::new));
  }

  /** A view, as a list of them all would double the agent's memory. */
  List<Suspect> described() {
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

  /** Whether records would be a leak if they all had one holder. */
  Growth growth(List<Tracked> some) {
    long[] counts = typeCounts.stream().mapToLong(Long::longValue).toArray();
    return Growth.of(survivors(some), new Growth.Census(now, some.size()), counts, List.of());
  }

  List<Survivor> survivors(List<Tracked> some) {
    return some.stream().map(record -> describe(record).asSurvivor()).toList();
  }

  private Suspect describe(Tracked record) {
    Owner owner = record.owner();
    boolean block = isBlock(record);
    List<String> site = block ? stackOf(record) : record.site().asStack();
    return new Suspect(
        claim(record),
        record.birth(),
        owner == null ? Survivor.UNOWNED : typeNumbers.getOrDefault(owner.type(), Survivor.UNOWNED),
        owner == null ? 0 : owner.ordinal(),
        record.weight(),
        record.site().key(),
        record.site().firstWork(),
        record.siteBirths(),
        record.site().typicalWeight(),
        block ? Origins.of(site).hashCode() : origin(record),
        !site.isEmpty() && Frames.isJdk(site.get(0)),
        record.hasOwnStack(),
        record instanceof GrowingArray array ? array.steps() : List.of());
  }

  private static Suspect.Claim claim(Tracked record) {
    if (record instanceof Asserted) {
      return Suspect.Claim.ASSERTED;
    }
    if (record instanceof GrowingArray) {
      return Suspect.Claim.ENLARGED;
    }
    return record.isExact() ? Suspect.Claim.CHECKED : Suspect.Claim.INFERRED;
  }

  private static int origin(Tracked record) {
    if (record instanceof Asserted assertion) {
      return Objects.hash(record.site().key(), assertion.form().name());
    }
    return record.hasOwnStack() && record.get() instanceof Thread
        ? Frames.origin(record.stack()).hashCode()
        : 0;
  }
}
