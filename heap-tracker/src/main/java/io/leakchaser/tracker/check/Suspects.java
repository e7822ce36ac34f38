package io.leakchaser.tracker.check;

import io.leakchaser.tracker.analysis.Marker;
import io.leakchaser.tracker.analysis.Suspect;
import io.leakchaser.tracker.live.Asserted;
import io.leakchaser.tracker.live.Clock;
import io.leakchaser.tracker.live.GrowingArray;
import io.leakchaser.tracker.live.NativeAllocations;
import io.leakchaser.tracker.live.Owner;
import io.leakchaser.tracker.live.Site;
import io.leakchaser.tracker.live.TestScope;
import io.leakchaser.tracker.live.Tracked;
import io.leakchaser.tracker.live.Tracker;
import io.leakchaser.tracker.live.TransactionType;
import io.leakchaser.tracker.offheap.Block;
import io.leakchaser.tracker.offheap.Origins;
import io.leakchaser.tracker.verdict.Births;
import io.leakchaser.tracker.verdict.Moment;
import io.leakchaser.tracker.verdict.Progress;
import io.leakchaser.tracker.verdict.Survivor;
import java.lang.ref.Reference;
import java.util.AbstractList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The tracked objects that one check is about, numbered by their position. */
final class Suspects {
  private final Clock clock;
  private final Moment now;
  private final List<TransactionType> types;
  private final List<Long> typeCounts;
  private final Map<TransactionType, Integer> typeNumbers = new HashMap<>();
  private final List<Tracked> records;
  private final Map<Site, Integer> strides = new HashMap<>();
  private final boolean beyondHeap;

  /** The transactions that had not ended. Their objects are judged like those of no transaction. */
  private final Set<Owner> open = new HashSet<>();

  private final Moment start;

  /**
   * Takes what might be past its deadline now. A collection that comes later then covers it all.
   */
  Suspects(Tracker tracker, @Nullable TestScope scope, boolean strict) {
    clock = tracker.clock();
    now = clock.now();
    start = scope == null ? Moment.START : scope.start();
    beyondHeap = tracker.inspection() != null;
    types = tracker.regions().types();
    typeCounts = types.stream().map(TransactionType::count).toList();
    types.forEach(type -> typeNumbers.put(type, typeNumbers.size()));
    boolean inferring = types.isEmpty() || types.stream().anyMatch(type -> !type.isCheck());
    // After the clocks, since the time that this takes would look like a time with no births.
    List<Tracked> all = tracker.ledger().all();
    all.removeIf(
        record ->
            (scope != null && !scope.includes(record)) || !isSuspect(record, inferring, strict));
    records = all;
  }

  private boolean isSuspect(Tracked record, boolean inferring, boolean strict) {
    if (record instanceof Asserted assertion) {
      return assertion.mayBeDue();
    }
    if (record.isShared() || (record instanceof GrowingArray array && array.steps().size() < 2)) {
      return false;
    }
    Owner owner = record.owner();
    if (owner == null) {
      // Staleness alone would condemn what the start-up made, where growth does not.
      return inferring && (!strict || now.transactions() == 0 || record.birth().transactions() > 0);
    }
    if (owner.hasEnded() && !open.contains(owner)) {
      return true;
    }
    open.add(owner);
    return !strict && !owner.type().isCheck();
  }

  /** Whether any of them can be condemned only by piling up. */
  boolean mayGrow() {
    return records.stream()
        .anyMatch(
            record ->
                !record.isExact() || (!(record instanceof Asserted) && !record.looksOverdue()));
  }

  boolean hasBlocks() {
    return records.stream().anyMatch(this::isBlock);
  }

  void keepOnlyExact() {
    records.removeIf(record -> !record.isExact() || record.isCleared());
  }

  /** Keeps an even part of the samples of each site that has more than so many. */
  void thinEachSiteTo(int most) {
    Map<Site, Integer> counts = new HashMap<>();
    records.stream()
        .filter(this::mayBeThinned)
        .forEach(record -> counts.merge(record.site(), 1, Integer::sum));
    counts.values().removeIf(count -> count <= most);
    counts.replaceAll((site, count) -> 1 + count / most);
    Map<Site, Integer> seen = new HashMap<>();
    records.removeIf(
        record ->
            mayBeThinned(record)
                && seen.merge(record.site(), 1, Integer::sum)
                        % counts.getOrDefault(record.site(), 1)
                    != 0);
    counts.forEach(
        (site, stride) -> strides.merge(site, stride, (earlier, later) -> earlier * later));
  }

  private boolean mayBeThinned(Tracked record) {
    return claim(record) == Suspect.Claim.INFERRED && !isBlock(record);
  }

  /** How many of the ledger's records this one stands for. */
  int stride(Tracked record) {
    return strides.isEmpty() || !mayBeThinned(record) ? 1 : strides.getOrDefault(record.site(), 1);
  }

  void markDeadEntry(int number) {
    records.get(number).markDeadEntry(clock.now().seconds());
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

  Progress progress(List<Moment> earlierLooks) {
    return new Progress(start, now, typeCounts, earlierLooks);
  }

  Marker marker() {
    return new Marker(
        records.toArray(new Reference<?>[0]),
        records.stream().map(Suspects::deadline).toArray(Reference<?>[]::new));
  }

  /** The reference whose referent's death is the record's deadline. */
  static @Nullable Reference<?> deadline(Tracked record) {
    return record instanceof Asserted assertion ? assertion.outliver() : record.owner();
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

  /** The births of some records, as if they all had one holder. */
  Births births(List<Tracked> some) {
    return Births.of(
        some.stream().map(record -> describe(record).asSurvivor()).toList(), progress(List.of()));
  }

  private Suspect describe(Tracked record) {
    Owner owner = open.contains(record.owner()) ? null : record.owner();
    int stride = stride(record);
    boolean block = isBlock(record);
    List<String> site = block ? stackOf(record) : record.site().asStack();
    return new Suspect(
        claim(record),
        record.birth(),
        owner == null ? Survivor.UNOWNED : typeNumbers.getOrDefault(owner.type(), Survivor.UNOWNED),
        owner == null ? 0 : owner.ordinal(),
        stride * record.weight(),
        stride * record.bytes(),
        record.site().key(),
        record.site().firstWork(),
        record.siteBirths(),
        record.isSampledByBytes()
            ? stride * record.bytes()
            : record.weight() / record.site().typicalWeight(),
        block ? Origins.of(site).hashCode() : origin(record),
        !site.isEmpty() && FrameStrings.isJdk(site.get(0)),
        record.hasOwnStack(),
        record.deadEntrySince(),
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
        ? FrameStrings.origin(record.stack()).hashCode()
        : 0;
  }
}
