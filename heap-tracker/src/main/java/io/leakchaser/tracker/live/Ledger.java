package io.leakchaser.tracker.live;

import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;

/** Every record whose object has not been seen to die. Only agent threads and checks come here. */
public final class Ledger {
  public static final String MEMORY_LIMIT = "memory-limit";

  /** More survivors than this would slow the collector and sharpen no verdict. */
  private static final int USEFUL_SURVIVORS = 80_000;

  private static final int STACKS_OWED_FOR_ONE_SWEEP = 32;

  private final Inbox inbox;
  private final Sites sites;
  private final Budget budget;
  private final Warnings warnings;
  private final Allocations allocations;
  private final boolean sampling;
  private final SplittableRandom random = new SplittableRandom();

  /** Records that have not outlived a collection yet. */
  private final List<Tracked> young = new ArrayList<>();

  private final List<Tracked> survivors = new ArrayList<>();
  private final UnreadStacks unreadStacks;
  private boolean holdsExact;
  private boolean lostExact;

  Ledger(
      Inbox inbox,
      Sites sites,
      Clock clock,
      Budget budget,
      Warnings warnings,
      Allocations allocations,
      boolean sampling) {
    this.inbox = inbox;
    this.sites = sites;
    this.budget = budget;
    this.warnings = warnings;
    this.allocations = allocations;
    this.sampling = sampling;
    unreadStacks = new UnreadStacks(inbox, budget, clock);
  }

  /** Files the new records. */
  public synchronized void receive() {
    int from = young.size();
    inbox.drainTo(young);
    count();
    for (Tracked record : young.subList(from, young.size())) {
      holdsExact |= record.isExact();
      if (record.stack instanceof Throwable) {
        unreadStacks.add(record);
      }
    }
    unreadStacks.readSurplus();
  }

  /** After a collection, drops the young records that it cleared and promotes the rest. */
  public synchronized void sweepYoung() {
    int owed = 0;
    for (Tracked record : young) {
      if (!record.isCleared()) {
        survivors.add(record);
        if (record.stack == null && owed < STACKS_OWED_FOR_ONE_SWEEP && record.looksOverdue()) {
          owed += record.site().stacksOwed == 0 ? 1 : 0;
          record.site().stacksOwed = 1;
        }
      }
    }
    young.clear();
    unreadStacks.readAll();
    receive();
    young.removeIf(Tracked::isCleared);
    count();
  }

  public synchronized void sweepAll() {
    sweepYoung();
    sweepSurvivors();
  }

  public synchronized void sweepSurvivors() {
    survivors.removeIf(Tracked::isCleared);
    sites.forgetDeadArrays();
    count();
  }

  /** All records, with their stacks read, so that none of ours keeps a class alive. */
  public synchronized List<Tracked> all() {
    receive();
    unreadStacks.readAll();
    List<Tracked> all = new ArrayList<>(survivors);
    all.addAll(young);
    return all;
  }

  public synchronized List<Tracked> survivors() {
    return new ArrayList<>(survivors);
  }

  /** How many records it holds. */
  public int size() {
    return inbox.filed;
  }

  public boolean isCrowded() {
    return inbox.outstanding() > budget.crowded();
  }

  /** Whether a check can no longer see every assertion and every object of CHECK transactions. */
  public synchronized boolean hasLostExactRecords() {
    return lostExact || allocations.droppedChecked;
  }

  /** Clears the dead among the records by a collection, if that is the lesser harm. */
  public interface Collector {
    /** Returns whether it did. */
    boolean collect(boolean forExactRecords);

    /** Whether the application goes on making records while it collects. */
    default boolean isConcurrent() {
      return false;
    }
  }

  /** Keeps the records within the limit, by a collection or else by thinning. */
  public synchronized void makeRoom(Collector collector) {
    receive();
    double bytes = RecordSizes.total(young, random) + RecordSizes.total(survivors, random);
    budget.reckon(inbox.filed, bytes);
    if (isSampleOnly()) {
      collectEarly(collector);
      thinNeedlessSurvivors(collector);
    }
    if (inbox.filed > budget.crowded()) {
      relieveCrowding(collector);
    }
    if (allocations.droppedAny) {
      warnOfLimit();
    }
  }

  private boolean isSampleOnly() {
    return sampling && !holdsExact;
  }

  /** Leaves room for what comes meanwhile. Dropping that would leave a gap in the sample. */
  private void collectEarly(Collector collector) {
    if (young.size() > budget.records() / 3
        && collector.isConcurrent()
        && collector.collect(false)) {
      sweepAll();
    }
  }

  private void thinNeedlessSurvivors(Collector collector) {
    if (survivors.size() > USEFUL_SURVIVORS) {
      // Many may be garbage that was promoted, and thinning would lose rare leaks along with it.
      collector.collect(false);
      sweepAll();
      Thinning.thin(survivors, USEFUL_SURVIVORS / 4 * 3, random);
      count();
    }
  }

  private void relieveCrowding(Collector collector) {
    int room = budget.crowded();
    young.removeIf(Tracked::isCleared);
    sweepSurvivors();
    if (inbox.filed > room / 2 && collector.collect(holdsExact)) {
      sweepAll();
    }
    if (inbox.filed > room * (holdsExact ? 0.75 : 0.9)) {
      thin((int) (room * (holdsExact ? 0.5 : 0.8)));
      // A sample that is sampled again has lost nothing that was promised.
      if (!isSampleOnly() || room < USEFUL_SURVIVORS) {
        warnOfLimit();
      }
    }
  }

  private void thin(int target) {
    // Apart, so that a flood of young garbage cannot wash out the survivors.
    int forSurvivors = Math.min(survivors.size(), Math.max(target / 2, target - young.size()));
    lostExact |= Thinning.thin(survivors, forSurvivors, random);
    lostExact |= Thinning.thin(young, target - forSurvivors, random);
    count();
  }

  private void warnOfLimit() {
    warnings.add(
        MEMORY_LIMIT,
        "The agent reached its memory limit and thinned its sample at the busiest sites, so counts"
            + " there are estimates. The option memory raises the limit.");
  }

  private void count() {
    inbox.filed = young.size() + survivors.size();
  }
}
