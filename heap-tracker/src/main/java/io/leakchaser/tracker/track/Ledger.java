package io.leakchaser.tracker.track;

import io.leakchaser.tracker.run.Warnings;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;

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

  private final MemoryBudget budget;
  private final Warnings warnings;
  private final SplittableRandom random;
  private final SampledRecords samples;
  private final ExactRecords exact = new ExactRecords();
  private final List<RecordGenerations> bothKinds;
  private final UnreadStacks unreadStacks;
  private long losses;

  Ledger(
      RecordInbox inbox,
      Sites sites,
      MemoryBudget budget,
      Warnings warnings,
      HookGate gate,
      SplittableRandom random) {
    this.inbox = inbox;

    this.budget = budget;
    this.warnings = warnings;
    this.random = random;
    samples = new SampledRecords(gate, sites, random);
    bothKinds = List.of(exact.records, samples.records);
    unreadStacks = new UnreadStacks(inbox, budget);
  }

  /** Files the records that application threads have made since the last call. */
  public synchronized void receive() {
    List<Tracked> received = new ArrayList<>();
    inbox.drainTo(received);
    for (Tracked record : received) {
      (record.sample ? samples.records : exact.records).young.add(record);

      if (record.stack instanceof Throwable) {
        unreadStacks.add(record);
      }
    }
    count();
    unreadStacks.readSurplus();
  }

  /** After a collection, drops the young records that it cleared and promotes the rest. */
  public synchronized void sweepYoung() {

    for (RecordGenerations records : bothKinds) {
      orderMissingStacks(records.young);
      records.promote();
    }
    samples.fetch(true);
    unreadStacks.readAll();
    receive();

    for (RecordGenerations records : bothKinds) {
      RecordGenerations.dropDead(records.young);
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
      RecordGenerations.dropDead(records.survivors);
    }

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
    samples.fetch(false);
    count();
    unreadStacks.readAll();
    List<Tracked> all = survivors();
    for (RecordGenerations records : bothKinds) {
      all.addAll(records.young);
    }
    RecordGenerations.dropDead(all);
    return all;
  }

  /** The records that have outlived a collection. */
  public synchronized List<Tracked> survivors() {
    List<Tracked> survivors = new ArrayList<>(exact.records.survivors);
    survivors.addAll(samples.records.survivors);
    return survivors;
  }

  /** The records of threads, each of which has its stack. */
  public List<Tracked> threads() {
    List<Tracked> threads = new ArrayList<>();
    for (Tracked record : of(Tracked.Sort.THREAD)) {
      if (record.hasOwnStack()) {
        threads.add(record);
      }
    }
    return threads;
  }

  /** Quicker than {@link #all}, as it reads no stacks. */
  public synchronized List<Tracked> of(Tracked.Sort sort) {
    receive();
    List<Tracked> found = new ArrayList<>();
    for (RecordGenerations records : bothKinds) {
      for (List<Tracked> some : List.of(records.young, records.survivors)) {
        for (Tracked record : some) {
          if (record.sort == sort) {
            found.add(record);
          }
        }
      }
    }
    return found;
  }

  /** How many records it holds. */
  public int size() {
    return inbox.filed;
  }

  public boolean isCrowded() {
    return inbox.outstanding() > budget.crowded();
  }

  /**
   * How often a record of an assertion or a CHECK transaction has been lost, so that no check sees
   * it.
   */
  public synchronized long lossesOfExactRecords() {
    if (inbox.lostExact) {
      inbox.lostExact = false;
      losses++;
    }
    return losses;
  }

  /** Keeps the records within the limit. Samples give way first, and never force a collection. */
  public synchronized void makeRoom(Collector collector) {
    receive();

    budget.setUsage(
        size(), samples.records.estimateBytes(random) + exact.records.estimateBytes(random));
    samples.thinIfNeedless(samples.records.survivors);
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
        losses++;
      }
      count();
      warnOfLimit();
    }
  }

  private void warnOfLimit() {
    warnings.add(
        MEMORY_LIMIT,
        "The agent reached its memory limit and dropped records at the busiest sites, so"
            + " counts of escapes there are estimates. The option memory raises the limit.");
  }

  private void count() {
    inbox.filed = samples.records.size() + exact.records.size();
  }
}
