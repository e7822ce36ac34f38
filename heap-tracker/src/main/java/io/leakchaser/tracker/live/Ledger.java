package io.leakchaser.tracker.live;

import io.leakchaser.tracker.live.SampleSource.Sample;
import io.leakchaser.tracker.verdict.Moment;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import org.jspecify.annotations.Nullable;

/** Every record whose object has not been seen to die. Only agent threads and checks come here. */
public final class Ledger {
  public static final String MEMORY_LIMIT = "memory-limit";

  /** More survivors than this would slow the collector and sharpen no verdict. */
  private static final int USEFUL_SURVIVORS = 30_000;

  /** The hooks' survivors include garbage whose weak reference was promoted along with it. */
  private static final int USEFUL_SURVIVORS_OF_HOOKS = 80_000;

  /** A small heap gets fewer survivors, one for so many of its bytes. */
  private static final int HEAP_BYTES_PER_SURVIVOR = 8 << 10;

  /** Half of what the JVM's sampler has room for. */
  private static final int MOST_WAITING_SAMPLES = 32_000;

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
  private final SampleIntake intake;
  private final Clock clock;
  private final int mostSamples =
      (int) Math.min(USEFUL_SURVIVORS, Runtime.getRuntime().maxMemory() / HEAP_BYTES_PER_SURVIVOR);
  private @Nullable Moment lastLoss;

  /** So many survivors are not samples, as of the last thinning. */
  private int unsampledSurvivors;

  /** The exact records that the last forced collection left. Only newer ones justify another. */
  private int exactAfterCollection;

  /** About how many of the young records are the JVM's samples. */
  private int youngSamples;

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
    this.clock = clock;
    intake = new SampleIntake(sites, clock);
    unreadStacks = new UnreadStacks(inbox, budget, clock);
  }

  /** Files the new records. */
  public synchronized void receive() {
    int from = young.size();
    inbox.drainTo(young);
    count();
    for (Tracked record : young.subList(from, young.size())) {
      if (record.stack instanceof Throwable) {
        unreadStacks.add(record);
      }
    }
    unreadStacks.readSurplus();
    receiveSamplesBeyond(MOST_WAITING_SAMPLES);
  }

  /** The JVM's samples are best left with it, where every young collection clears the dead. */
  private void receiveSamplesBeyond(int waiting) {
    SampleSource source = allocations.source;
    long began = System.nanoTime();
    for (Sample sample; source != null && (sample = source.nextBeyond(waiting)) != null; ) {
      intake.file(sample, young);
      if (++youngSamples > 2 * mostSamples && !allocations.samplesByHooks()) {
        thinSamples(young, mostSamples);
        youngSamples = mostSamples;
      }
      if (sample.nanoTime() - began > 0) {
        break;
      }
    }
    count();
  }

  private void receiveSurvivingSamples() {
    SampleSource source = allocations.source;
    for (Sample sample; source != null && (sample = source.nextSurvivor()) != null; ) {
      intake.file(sample, survivors);
      thinNeedlessSurvivors();
    }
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
    youngSamples = 0;
    receiveSurvivingSamples();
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
    int before = survivors.size();
    survivors.removeIf(Tracked::isCleared);
    unsampledSurvivors = Math.max(0, unsampledSurvivors - (before - survivors.size()));
    sites.forgetDeadArrays();
    count();
  }

  /**
   * All records that are not known to be dead, up to this moment. Their stacks are read, so that
   * none of ours keeps a class alive.
   */
  public synchronized List<Tracked> all() {
    receive();
    receiveSamplesBeyond(0);
    unreadStacks.readAll();
    List<Tracked> all = new ArrayList<>(survivors);
    all.addAll(young);
    all.removeIf(Tracked::isCleared);
    return all;
  }

  /** The records that have outlived a collection. */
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
    return lastLossOfExactRecords() != null;
  }

  /** No exact record has been lost since then; null if none ever was. */
  public synchronized @Nullable Moment lastLossOfExactRecords() {
    if (allocations.droppedChecked) {
      allocations.droppedChecked = false;
      lastLoss = clock.now();
    }
    return lastLoss;
  }

  /** Forces a collection, to clear the dead among the exact records. */
  public interface Collector {
    /** Returns false if it did not collect. */
    boolean collect();
  }

  /** Keeps the records within the limit. A sample is thinned, and never forces a collection. */
  public synchronized void makeRoom(Collector collector) {
    receive();
    lastLossOfExactRecords();
    double bytes = RecordSizes.total(young, random) + RecordSizes.total(survivors, random);
    budget.reckon(inbox.filed, bytes);
    thinNeedlessSurvivors();
    count();
    if (inbox.filed > budget.crowded()) {
      relieveCrowding(collector);
    }
    if (allocations.droppedAny) {
      warnOfLimit();
    }
  }

  private void thinNeedlessSurvivors() {
    int most = allocations.samplesByHooks() ? USEFUL_SURVIVORS_OF_HOOKS : mostSamples;
    if (survivors.size() > unsampledSurvivors + most) {
      unsampledSurvivors = thinSamples(survivors, most / 4 * 3);
    }
  }

  /** Drops the dead, thins the samples, and returns how many other records there are. */
  private int thinSamples(List<Tracked> records, int target) {
    List<Tracked> samples = new ArrayList<>();
    List<Tracked> others = new ArrayList<>();
    for (Tracked record : records) {
      if (!record.isCleared()) {
        (isSample(record) ? samples : others).add(record);
      }
    }
    if (samples.size() > target) {
      Thinning.thin(samples, target, random);
    }
    records.clear();
    records.addAll(others);
    records.addAll(samples);
    return others.size();
  }

  private boolean isSample(Tracked record) {
    return !record.isExact() && (sampling || record.owner() == null);
  }

  private void relieveCrowding(Collector collector) {
    int room = budget.crowded();
    // Samples give way first, as thinning them loses nothing that was promised.
    int others = unsampled(young) + unsampled(survivors);
    int forSamples = Math.max(room / 8, (int) (room * 0.7) - others);
    int forSurvivors = Math.min(survivors.size(), forSamples / 2);
    unsampledSurvivors = thinSamples(survivors, Math.max(forSurvivors, forSamples - young.size()));
    thinSamples(young, forSamples - forSurvivors);
    sweepSurvivors();
    int exact = exactRecords();
    exactAfterCollection = Math.min(exactAfterCollection, exact);
    if (others > room / 2 && exact - exactAfterCollection > room / 4 && collector.collect()) {
      sweepAll();
      exactAfterCollection = exactRecords();
    }
    if (inbox.filed > room * 0.9 || unsampled(young) + unsampled(survivors) > room * 0.75) {
      thinAll(room / 2);
      warnOfLimit();
    }
  }

  private int unsampled(List<Tracked> records) {
    int count = 0;
    for (Tracked record : records) {
      count += isSample(record) || record.isCleared() ? 0 : 1;
    }
    return count;
  }

  private int exactRecords() {
    int count = 0;
    for (List<Tracked> records : List.of(young, survivors)) {
      for (Tracked record : records) {
        count += record.isExact() && !record.isCleared() ? 1 : 0;
      }
    }
    return count;
  }

  private void thinAll(int target) {
    // Apart, so that a flood of young garbage cannot wash out the survivors.
    int forSurvivors = Math.min(survivors.size(), Math.max(target / 2, target - young.size()));
    boolean lostOld = Thinning.thin(survivors, forSurvivors, random);
    if (Thinning.thin(young, target - forSurvivors, random) || lostOld) {
      lastLoss = clock.now();
    }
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
