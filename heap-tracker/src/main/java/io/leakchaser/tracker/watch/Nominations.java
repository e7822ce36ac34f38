package io.leakchaser.tracker.watch;

import io.leakchaser.tracker.live.Site;
import io.leakchaser.tracker.live.Tracked;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Notices allocation sites whose samples keep surviving the application's own collections. */
final class Nominations {
  /** Fewer new samples than this may be chance. */
  private static final int FEWEST_NEW = 8;

  private static final double MARKED_RISE = 1.5;

  private static final class Kept {
    double bytes;
    int newSamples;
  }

  /** The most that each site had at any walk. It never falls, which bounds the number of walks. */
  private final Map<Site, Double> known = new HashMap<>();

  private float lastWalk;

  /** The bytes by which those sites have risen that keep markedly more than at any walk. */
  double bytesNominated(List<Tracked> survivors) {
    double nominated = 0;
    for (Map.Entry<Site, Kept> site : bySite(survivors).entrySet()) {
      double before = known.getOrDefault(site.getKey(), 0.0);
      Kept kept = site.getValue();
      if (kept.newSamples >= FEWEST_NEW && kept.bytes >= MARKED_RISE * before) {
        nominated += kept.bytes - before;
      }
    }
    return nominated;
  }

  void walked(List<Tracked> survivors, float seconds) {
    bySite(survivors).forEach((site, kept) -> known.merge(site, kept.bytes, Math::max));
    lastWalk = seconds;
  }

  private Map<Site, Kept> bySite(List<Tracked> survivors) {
    Map<Site, Kept> bySite = new HashMap<>();
    for (Tracked record : survivors) {
      if (!record.isShared() && !record.isCleared()) {
        Kept kept = bySite.computeIfAbsent(record.site(), site -> new Kept());
        kept.bytes += record.bytes();
        kept.newSamples += record.birth().seconds() > lastWalk ? 1 : 0;
      }
    }
    return bySite;
  }
}
