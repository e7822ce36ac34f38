package io.leakchaser.tracker.live;

import io.leakchaser.tracker.live.SampleSource.Sample;
import java.util.List;
import java.util.SplittableRandom;

/**
 * The records that each stand for many objects. When there are too many, some are dropped and the
 * rest get more weight, which keeps the estimates right. The ledger's lock guards this class.
 */
final class SampledRecords {
  /** More survivors than this would slow the collector and improve no verdict. */
  private static final int MOST_FROM_JVM = 30_000;

  /** The hooks' survivors include garbage that stays because its weak reference was promoted. */
  private static final int MOST_FROM_HOOKS = 80_000;

  /** A small heap gets fewer survivors: one for this many of its bytes. */
  private static final int HEAP_BYTES_PER_SURVIVOR = 8 << 10;

  /** Half of what the native library has room for. */
  private static final int MOST_WAITING_IN_LIBRARY = 32_000;

  final RecordGenerations records = new RecordGenerations();
  private final HookGate gate;
  private final SampleIntake intake;
  private final SplittableRandom random;
  private final int mostFromJvm =
      (int) Math.min(MOST_FROM_JVM, Runtime.getRuntime().maxMemory() / HEAP_BYTES_PER_SURVIVOR);

  SampledRecords(HookGate gate, SampleIntake intake, SplittableRandom random) {
    this.gate = gate;
    this.intake = intake;
    this.random = random;
  }

  /**
   * Takes only what the library has no room for. Young samples are best left there, where every
   * young collection clears the dead ones.
   */
  void fetchOverflow() {
    fetchBeyond(MOST_WAITING_IN_LIBRARY);
  }

  void fetchAll() {
    fetchBeyond(0);
  }

  private void fetchBeyond(int waiting) {
    SampleSource source = gate.jvmSampler;
    long began = System.nanoTime();
    for (Sample sample; source != null && (sample = source.nextBeyond(waiting)) != null; ) {
      intake.file(sample, records.young);
      thinIfOver(records.young, 2 * most());
      // The application may make samples as fast as they are taken.
      if (sample.nanoTime() - began > 0) {
        break;
      }
    }
  }

  /** Takes the library's samples that have outlived a collection. */
  void fetchSurvivors() {
    SampleSource source = gate.jvmSampler;
    for (Sample sample; source != null && (sample = source.nextSurvivor()) != null; ) {
      intake.file(sample, records.survivors);
      thinNeedlessSurvivors();
    }
  }

  void thinNeedlessSurvivors() {
    thinIfOver(records.survivors, most());
  }

  private int most() {
    return gate.hooksSample ? MOST_FROM_HOOKS : mostFromJvm;
  }

  private void thinIfOver(List<Tracked> list, int most) {
    if (list.size() > most) {
      list.removeIf(Tracked::isCleared);
      Thinning.thin(list, most / 4 * 3, random);
    }
  }
}
