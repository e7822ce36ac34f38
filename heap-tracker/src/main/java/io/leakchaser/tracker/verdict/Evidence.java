package io.leakchaser.tracker.verdict;

import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.ToDoubleFunction;
import java.util.stream.Collectors;

/** One holder's survivors, to be laid along whichever clock suits them. */
final class Evidence {
  /** With fewer transactions than this, counting them makes too coarse a clock. */
  private static final int FEWEST_TRANSACTIONS = 20;

  private final List<Survivor> survivors;
  private final Moment now;
  private final double totalWeight;
  private final boolean owned;

  Evidence(List<Survivor> survivors, Moment now) {
    this.survivors = survivors;
    this.now = now;
    totalWeight = survivors.stream().mapToDouble(Survivor::weight).sum();
    owned =
        2 * survivors.stream().filter(s -> s.type() != Survivor.UNOWNED).count() > survivors.size();
  }

  Growth fromOneCheck(long[] typeCounts) {
    Growth overall = since(Moment.START);
    if (overall.isLeak()) {
      return overall;
    }
    // One type of transaction may leak and then stop running while others go on.
    int type = dominantType();
    if (type != Survivor.UNOWNED && typeCounts[type] < now.transactions()) {
      List<Survivor> own = survivors.stream().filter(s -> s.type() == type).toList();
      Growth growth = judge(new Periods(own, Survivor::ordinal, 0, typeCounts[type]), firstBirth());
      if (growth.isLeak()) {
        return growth;
      }
    }
    // Code that began to run late has no old survivors, although none of its objects has died.
    float start = startOfSites();
    if (start < 0.7 * now.work() && (start > 0.1 * now.work() || !owned)) {
      Growth growth = byWork(start, firstBirth());
      if (growth.isLeak()) {
        return growth;
      }
    }
    return overall;
  }

  Growth since(Moment start) {
    if (!owned && now.transactions() - start.transactions() < FEWEST_TRANSACTIONS) {
      return byWork(start.work(), start);
    }
    return judge(
        new Periods(
            survivors, s -> s.birth().transactions(), start.transactions(), now.transactions()),
        start);
  }

  private Growth byWork(float from, Moment start) {
    // The work clock stands still in an idle program, whose start-up would seem to be going on.
    double newest = survivors.stream().mapToDouble(s -> s.birth().seconds()).max().orElse(0);
    if (!owned && newest < 0.75 * now.seconds()) {
      return new Growth(Verdict.LEVELS_OFF, start, 1);
    }
    // Owned objects of one transaction are still one piece of evidence.
    Map<Long, Float> firstWork = new HashMap<>();
    survivors.forEach(s -> firstWork.merge(s.birth().transactions(), s.birth().work(), Math::min));
    ToDoubleFunction<Survivor> clock =
        s -> owned ? firstWork.getOrDefault(s.birth().transactions(), 0f) : s.birth().work();
    return judge(new Periods(survivors, clock, from, now.work()), start);
  }

  private Growth judge(Periods periods, Moment start) {
    Shape shape = Shape.of(periods);
    boolean leak = shape.verdict() == Verdict.PILES_UP;
    double share = leak ? Math.min(1, shape.steadyWeight() / totalWeight) : 1;
    return new Growth(shape.verdict(), leak ? start : Moment.START, share);
  }

  private int dominantType() {
    return survivors.stream()
        .collect(Collectors.groupingBy(Survivor::type, Collectors.counting()))
        .entrySet()
        .stream()
        .filter(count -> count.getValue() >= 0.8 * survivors.size())
        .map(Map.Entry::getKey)
        .findAny()
        .orElse(Survivor.UNOWNED);
  }

  /** When the last of the sites that matter here began to allocate. */
  private float startOfSites() {
    Map<Integer, Long> counts =
        survivors.stream()
            .collect(Collectors.groupingBy(s -> s.origin().site(), Collectors.counting()));
    long most = Collections.max(counts.values());
    return (float)
        survivors.stream()
            .filter(s -> counts.getOrDefault(s.origin().site(), 0L) * 2 >= most)
            .mapToDouble(s -> s.origin().siteStart())
            .max()
            .orElse(0);
  }

  private Moment firstBirth() {
    return Collections.min(survivors, Comparator.comparing(s -> s.birth().work())).birth();
  }
}
