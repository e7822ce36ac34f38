package io.leakchaser.tracker.track;

import io.leakchaser.tracker.regions.Stacks;
import java.util.List;
import java.util.SplittableRandom;

/**
 * The records of samples, which can be thinned without loss. The ledger's lock guards this class.
 */
final class SampledRecords {
  /** More survivors than this would slow the collector and explain no more. */
  private static final int MOST_FROM_JVM = 8_000;

  /** The hooks' survivors include garbage that stays because its weak reference was promoted. */
  private static final int MOST_FROM_HOOKS = 40_000;

  /** Generational ZGC keeps what a weak reference refers to until its next major collection. */
  private static final long MOST_BYTES_REFERRED_TO = Runtime.getRuntime().maxMemory() / 50;

  final RecordGenerations records = new RecordGenerations();
  private final HookGate gate;
  private final Sites sites;
  private final SplittableRandom random;

  SampledRecords(HookGate gate, Sites sites, SplittableRandom random) {
    this.gate = gate;
    this.sites = sites;
    this.random = random;
  }

  /**
   * Young samples are best left in the library, where every young collection clears the dead ones.
   */
  void fetch(boolean onlySurvivors) {
    SampleSource source = gate.jvmSampler;
    List<Tracked> into = onlySurvivors ? records.survivors : records.young;
    long began = System.nanoTime();
    for (SampleSource.Sample sample;
        source != null && (sample = source.next(onlySurvivors)) != null; ) {
      if (!Stacks.isMadeByUs(sample.stack())) {
        into.add(recordOf(sample));
      }
      // The application may make samples as fast as they are taken.
      if (sample.nanoTime() - began > 0) {
        break;
      }
    }
    thinIfNeedless(into);
  }

  private Tracked recordOf(SampleSource.Sample sample) {
    Site site = sites.get(Stacks.keyOfSite(sample.stack()));
    Tracked record = new Tracked(sample.object(), site, sample.owner(), 1, sample.nanoTime());
    record.sample = true;
    record.size = (float) sample.size();
    record.shared = sample.shared();
    record.stack = sample.stack();
    return record;
  }

  void thinIfNeedless(List<Tracked> list) {
    int most = gate.hooksSample ? MOST_FROM_HOOKS : MOST_FROM_JVM;
    if (list.size() > most) {
      RecordGenerations.dropDead(list);
      Thinning.byNumber(list, most / 4 * 3, random);
    }
    Thinning.bySize(list, MOST_BYTES_REFERRED_TO, random);
  }
}
