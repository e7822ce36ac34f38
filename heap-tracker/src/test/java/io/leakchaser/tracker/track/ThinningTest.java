package io.leakchaser.tracker.track;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import io.leakchaser.tracker.verdict.Moment;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import org.junit.jupiter.api.Test;

class ThinningTest {
  @Test
  void aSiteOfThreadsKeepsEnoughSamplesAmongManySites() {
    List<Tracked> records = new ArrayList<>();
    Site threads = new Site(0, false);
    for (int key = 0; key < 200; key++) {
      Site site = key == 0 ? threads : new Site(key, false);
      for (int i = 0; i < 400; i++) {
        Tracked record = new Tracked(this, site, null, 1, Moment.START, i);
        record.size = 32;
        record.sampledByBytes = site != threads;
        records.add(record);
      }
    }

    Thinning.thin(records, 2_000, new SplittableRandom(1));

    assertThat(records).hasSizeBetween(1_800, 2_200);
    assertThat(records).filteredOn(record -> record.site() == threads).hasSizeGreaterThan(70);
  }

  @Test
  void theFewSamplesThatAWalkSawAliveOutlastTheManyOfTheirSite() {
    Site site = new Site(1, false);
    List<Tracked> records = new ArrayList<>();
    for (int i = 0; i < 10_000; i++) {
      records.add(new Tracked(this, site, null, 1, Moment.START, i));
    }
    List<Tracked> seen = List.copyOf(records.subList(0, 10));
    seen.forEach(Tracked::markSeenAlive);

    Thinning.thin(records, 1_000, new SplittableRandom(1));

    assertThat(records).containsAll(seen).hasSizeBetween(900, 1_100);
    assertThat(records.stream().mapToDouble(record -> record.weight).sum())
        .isCloseTo(10_000, withinPercentage(10));
  }
}
