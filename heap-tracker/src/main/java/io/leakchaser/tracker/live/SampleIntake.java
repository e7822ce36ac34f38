package io.leakchaser.tracker.live;

import io.leakchaser.tracker.live.SampleSource.Sample;
import io.leakchaser.tracker.verdict.Moment;
import java.util.List;

/** Turns the JVM's samples into records. */
final class SampleIntake {
  private final Sites sites;
  private final Clock clock;
  private final SampledReferences references;

  SampleIntake(Sites sites, Clock clock, SampledReferences references) {
    this.references = references;
    this.sites = sites;
    this.clock = clock;
  }

  void file(Sample sample, List<Tracked> records) {
    if (Stacks.isMadeByUs(sample.stack())) {
      return;
    }
    Site site = sites.get(sample.origin().key());
    site.births = Math.max(site.births, sample.origin().births() + sample.weight());
    if (site.firstWork < 0) {
      site.firstWork = sample.origin().firstWork();
    }
    if (sample.stack().length > 0) {
      site.frame = sample.stack()[0];
    }
    Moment birth =
        new Moment(sample.transactions(), sample.work(), clock.secondsAt(sample.nanoTime()));
    if (sample.length() > 0 && !sample.shared()) {
      follow(sample, site, birth, records);
    }
    if (sample.object() != null) {
      float births = sample.origin().births();
      Tracked record =
          new Tracked(sample.object(), site, sample.owner(), sample.weight(), birth, births);
      site.weigh(sample.weight());
      records.add(complete(record, sample));
      references.offer(record);
    }
  }

  private void follow(Sample sample, Site site, Moment birth, List<Tracked> records) {
    // Any line that adds to a list or a builder may be the one that enlarges it.
    Site owningClass = sites.get(Stacks.keyOfCallingClass(sample.stack()));
    int slot = ArrayHistories.slotOfPredecessor(owningClass, sample.length(), null);
    if (slot != ArrayHistories.NONE || sample.length() > site.longestArray) {
      GrowingArray before = ArrayHistories.at(owningClass, slot);
      GrowingArray array =
          new GrowingArray(sample.object(), sample.length(), before, site, sample.owner(), birth);
      complete(array, sample);
      ArrayHistories.put(owningClass, slot, array);
      site.longestArray = Math.max(site.longestArray, sample.length());
      if (sample.object() != null) {
        records.add(array);
      }
    }
  }

  private static Tracked complete(Tracked record, Sample sample) {
    record.sample = true;
    record.size = sample.size();
    record.sampledByBytes = sample.byBytes();
    record.shared = sample.shared();
    record.stack = sample.stack();
    return record;
  }
}
