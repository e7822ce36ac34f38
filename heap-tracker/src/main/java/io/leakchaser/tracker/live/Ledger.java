package io.leakchaser.tracker.live;

import io.leakchaser.tracker.verdict.Moment;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import org.jspecify.annotations.Nullable;

/**
 * Holds every record whose object has not been seen to die, within the memory limit. It keeps
 * {@link SampledRecords} and {@link ExactRecords} apart, since only samples can be thinned without
 * loss.
 */
public final class Ledger {
  public static final String MEMORY_LIMIT = "memory-limit";

  private static final int MOST_STACKS_ORDERED_AT_ONCE = 32;

  /** Forces a collection, to clear the dead among the exact records. */
  public interface Collector {
    /** Returns false if it did not collect. */
    boolean collect();
  }

  private final RecordInbox inbox;
  private final Sites sites;
  private final Clock clock;
  private final MemoryBudget budget;
  private final Warnings warnings;
  private final SplittableRandom random;
  private final SampledRecords samples;
  private final ExactRecords exact = new ExactRecords();
  private final List<RecordGenerations> bothKinds;
  private final UnreadStacks unreadStacks;
  private final SampledReferences references;
  private @Nullable Moment lastLoss;
  private long sweeps;

  Ledger(
      RecordInbox inbox,
      Sites sites,
      Clock clock,
      MemoryBudget budget,
      Warnings warnings,
      HookGate gate,
      SplittableRandom random) {
    this.inbox = inbox;
    this.sites = sites;
    this.clock = clock;
    this.budget = budget;
    this.warnings = warnings;
    this.random = random;
    references = new SampledReferences(clock, random);
    samples = new SampledRecords(gate, new SampleIntake(sites, clock, references), random);
    bothKinds = List.of(exact.records, samples.records);
    unreadStacks = new UnreadStacks(inbox, budget, clock);
  }

  /** Files the records that application threads have made since the last call. */
  public synchronized void receive() {
    List<Tracked> received = new ArrayList<>();
    inbox.drainTo(received);
    for (Tracked record : received) {
      (record.sample ? samples.records : exact.records).young.add(record);
      references.offer(record);
      if (record.stack instanceof Throwable) {
        unreadStacks.add(record);
      }
    }
    count();
    unreadStacks.readSurplus();
    samples.fetchOverflow();
    count();
  }

  /** After a collection, drops the young records that it cleared and promotes the rest. */
  public synchronized void sweepYoung() {
    sweeps++;
    for (RecordGenerations records : bothKinds) {
      orderMissingStacks(records.young);
      records.promote();
    }
    samples.fetchSurvivors();
    unreadStacks.readAll();
    receive();
    references.readAfterCollection();
    for (RecordGenerations records : bothKinds) {
      records.young.removeIf(Tracked::isCleared);
    }
    count();
  }

  /**
   * Hooks take few stacks. If an object survives without one, the next object of its site gets a
   * stack.
   */
  private static void orderMissingStacks(List<Tracked> young) {
    int ordered = 0;
    for (int i = 0; i < young.size() && ordered < MOST_STACKS_ORDERED_AT_ONCE; i++) {
      Tracked record = young.get(i);
      if (record.stack == null && !record.isCleared() && record.looksOverdue()) {
        ordered += record.site().owesStack ? 0 : 1;
        record.site().owesStack = true;
      }
    }
  }

  public synchronized void sweepSurvivors() {
    for (RecordGenerations records : bothKinds) {
      records.survivors.removeIf(Tracked::isCleared);
    }
    sites.forgetDeadArrays();
    count();
  }

  public synchronized void sweepAll() {
    sweepYoung();
    sweepSurvivors();
  }

  /**
   * All records that are not known to be dead, up to this moment. Their stacks are turned into
   * text, so that none of ours keeps a class alive.
   */
  public synchronized List<Tracked> all() {
    receive();
    samples.fetchAll();
    count();
    unreadStacks.readAll();
    List<Tracked> all = survivors();
    for (RecordGenerations records : bothKinds) {
      all.addAll(records.young);
    }
    all.removeIf(Tracked::isCleared);
    return all;
  }

  /** The records that have outlived a collection. */
  public synchronized List<Tracked> survivors() {
    List<Tracked> survivors = new ArrayList<>(exact.records.survivors);
    survivors.addAll(samples.records.survivors);
    return survivors;
  }

  /** How often a collection has told the dead records from the {@link #survivors}. */
  public synchronized long sweeps() {
    return sweeps;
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
    return lastLossOfExactRecords() != null;
  }

  /** When an exact record was last lost; null if none ever was. */
  public synchronized @Nullable Moment lastLossOfExactRecords() {
    if (inbox.refusedChecked) {
      inbox.refusedChecked = false;
      lastLoss = clock.now();
    }
    return lastLoss;
  }

  /** Keeps the records within the limit. Samples give way first, and never force a collection. */
  public synchronized void makeRoom(Collector collector) {
    receive();
    // Dates a loss now, so that a later leak test is not blamed for it.
    lastLossOfExactRecords();
    budget.setUsage(
        size(), samples.records.estimateBytes(random) + exact.records.estimateBytes(random));
    samples.thinNeedlessSurvivors();
    count();
    if (size() > budget.crowded()) {
      shrinkTo(budget.crowded(), collector);
    }
    if (inbox.refusedUnsampled) {
      warnOfLimit();
    }
  }

  private void shrinkTo(int room, Collector collector) {
    exact.records.dropDead();
    samples.records.thinTo(Math.max(room / 8, room / 10 * 7 - exact.records.size()), random);
    sweepSurvivors();
    if (exact.justifyCollection(room) && collector.collect()) {
      sweepAll();
      exact.noteCollection();
    }
    if (exact.records.size() > room / 4 * 3) {
      if (exact.records.thinTo(room / 2, random)) {
        lastLoss = clock.now();
      }
      count();
      warnOfLimit();
    }
  }

  private void warnOfLimit() {
    warnings.add(
        MEMORY_LIMIT,
        "The agent reached its memory limit and thinned its sample at the busiest sites, so counts"
            + " there are estimates. The option memory raises the limit.");
  }

  private void count() {
    inbox.filed = samples.records.size() + exact.records.size();
  }
}
