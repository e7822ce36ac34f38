package io.leakchaser.tracker.check;

import io.leakchaser.tracker.live.GrowingArray;
import io.leakchaser.tracker.live.Site;
import io.leakchaser.tracker.live.Tracked;
import io.leakchaser.tracker.live.Tracker;
import io.leakchaser.tracker.report.Finding;
import io.leakchaser.tracker.report.Report;
import io.leakchaser.tracker.verdict.ArrayGrowth;
import io.leakchaser.tracker.verdict.Enlargement;
import io.leakchaser.tracker.verdict.Growth;
import io.leakchaser.tracker.verdict.Moment;
import io.leakchaser.tracker.verdict.Survivor;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Decides when suspects have piled up enough to be worth a pause, and then a snapshot. */
public final class AutomaticChecks {
  private static final int FEWEST_NEW = 12;
  private static final int MOST_LOOKS = 8;

  private final Tracker tracker;
  private final Checker checker;
  private final PauseBudget budget;
  private final double interval;

  /** The most that each site is known to have kept. It never falls, which bounds the snapshots. */
  private final Map<Site, Double> known = new HashMap<>();

  private final List<Moment> looks = new ArrayList<>();
  private Moment lastSnapshot = Moment.START;
  private int dropped;
  private long knownViolations;
  private double materialRise = 1.3;

  public AutomaticChecks(Tracker tracker, Checker checker, Duration interval) {
    this.tracker = tracker;
    this.checker = checker;
    this.interval = interval.toMillis() / 1000.0;
    budget = new PauseBudget(interval);
  }

  /**
   * Looks at the sample, which needs no pause.
   *
   * @param includeYoung whether to suspect objects that no collection has tried yet
   */
  public synchronized boolean isDue(boolean includeYoung) {
    float seconds = tracker.clock().now().seconds();
    float lastLook = looks.isEmpty() ? 0 : looks.get(looks.size() - 1).seconds();
    if (seconds - lastLook < interval || !budget.allows(seconds)) {
      return false;
    }
    Suspects suspects =
        new Suspects(
            tracker, includeYoung ? tracker.ledger().all() : tracker.ledger().survivors(), null);
    suspects.dropCleared();
    boolean due = pileUp(suspects);
    if (looks.isEmpty() && !due) {
      raiseKnown(suspects);
    }
    looks.add(suspects.now());
    if (looks.size() > MOST_LOOKS) {
      // Thins the older looks, so that a slow leak still has a long enough stretch to show in.
      looks.remove(Math.max(0, MOST_LOOKS - 2 - Integer.numberOfTrailingZeros(++dropped)));
    }
    return due;
  }

  /** Gives no report if the collection showed the suspects to be garbage. */
  public synchronized @Nullable Report run() {
    float started = tracker.clock().now().seconds();
    Report report = checker.checkIf(this::acceptIfPilingUp);
    Set<String> found = Set.of();
    if (report != null) {
      found = report.findings().stream().map(Finding::id).collect(Collectors.toSet());
      materialRise = found.isEmpty() ? 1.3 : 2;
    }
    budget.spent(started, tracker.clock().now().seconds(), found);
    return report;
  }

  private boolean acceptIfPilingUp(Suspects suspects) {
    if (!pileUp(suspects)) {
      return false;
    }
    raiseKnown(suspects);
    knownViolations = Math.max(knownViolations, violations(suspects));
    lastSnapshot = suspects.now();
    return true;
  }

  private boolean pileUp(Suspects suspects) {
    return (checker.needsCheckForStaleness() && suspects.now().transactions() > 0)
        || violations(suspects) > 2 * knownViolations
        || suspects.records().stream().anyMatch(record -> isGrowingArray(record, suspects.now()))
        || bySite(suspects).entrySet().stream()
            .anyMatch(site -> hasRisen(site.getKey(), site.getValue(), suspects));
  }

  private static long violations(Suspects suspects) {
    return suspects.records().stream()
        .filter(record -> record.isExact() && record.looksOverdue())
        .count();
  }

  private boolean isGrowingArray(Tracked record, Moment now) {
    if (!(record instanceof GrowingArray array)) {
      return false;
    }
    List<Enlargement> steps = array.steps();
    return steps.get(steps.size() - 2).moment().seconds() > lastSnapshot.seconds()
        && ArrayGrowth.keepsGrowing(steps, -1, now);
  }

  private boolean hasRisen(Site site, List<Tracked> records, Suspects suspects) {
    double variance = records.stream().mapToDouble(r -> r.weight() * (r.weight() - 1.0)).sum();
    double least = population(records) - 2 * Math.sqrt(variance);
    if (records.size() < FEWEST_NEW
        || least < materialRise * known.getOrDefault(site, 0.0) + FEWEST_NEW) {
      return false;
    }
    List<Survivor> survivors = suspects.survivors(records);
    return suspects.growth(records).isLeak()
        || looks.stream().anyMatch(look -> Growth.isSteadySince(survivors, look, suspects.now()));
  }

  private void raiseKnown(Suspects suspects) {
    bySite(suspects).forEach((site, records) -> known.merge(site, population(records), Math::max));
  }

  private static Map<Site, List<Tracked>> bySite(Suspects suspects) {
    return suspects.records().stream()
        .filter(record -> record.getClass() == Tracked.class)
        .collect(Collectors.groupingBy(Tracked::site));
  }

  private static double population(List<Tracked> records) {
    return records.stream().mapToDouble(Tracked::weight).sum();
  }
}
