package io.leakchaser.tracker.track;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import org.junit.jupiter.api.Test;

class ThinningTest {
  @Test
  void aRareSiteKeepsAllItsRecordsAndThoseOfABusyOneStandForTheRest() {
    Sites sites = new Sites(new MemoryBudget(32 << 20));
    List<Tracked> records = new ArrayList<>();
    for (int i = 0; i < 10_010; i++) {
      records.add(new Tracked(this, sites.get(i < 10 ? 1 : 2), null, 1, i));
    }
    List<Tracked> rare = List.copyOf(records.subList(0, 10));

    Thinning.byNumber(records, 1_000, new SplittableRandom(1));

    assertThat(records).containsAll(rare).hasSizeBetween(900, 1_100);
    assertThat(records.stream().mapToDouble(Tracked::weight).sum())
        .isCloseTo(10_010, withinPercentage(10));
  }
}
