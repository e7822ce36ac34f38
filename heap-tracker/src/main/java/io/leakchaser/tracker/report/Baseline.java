package io.leakchaser.tracker.report;

import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Makes notes of the findings that a stored report has too, unless they are markedly worse. */
final class Baseline {
  private static final double WORSE_FACTOR = 2;

  private final List<Finding> known;

  /**
   * What the stored report excused by a baseline of its own stays known, so it can replace that.
   */
  Baseline(Report stored) {
    known =
        stored.verdicts().stream()
            .filter(one -> one.reason() == null || Finding.IN_BASELINE.equals(one.reason()))
            .toList();
  }

  Report apply(Report report) {
    return report
        .withVerdicts(report.verdicts().stream().map(this::judge).toList())
        .withGone(report.status() == Report.Status.COMPLETE ? goneFrom(report) : List.of());
  }

  private Finding judge(Finding now) {
    if (now.reason() != null && !Finding.IN_BASELINE.equals(now.reason())) {
      return now;
    }
    // What an earlier baseline excused is judged anew, or it would hide from this one.
    FindingBuilder judged = now.toBuilder().reason(null).worse(null);
    List<Finding> earlier = known.stream().filter(one -> isSameBug(one, now)).toList();
    if (earlier.isEmpty()) {
      return judged.build();
    }
    String worse = howWorse(earlier, now);
    return judged.worse(worse).reason(worse == null ? Finding.IN_BASELINE : null).build();
  }

  private List<Finding> goneFrom(Report report) {
    List<Finding> present = report.verdicts().stream().filter(Baseline::isStillThere).toList();
    return known.stream()
        .filter(one -> present.stream().noneMatch(now -> isSameBug(one, now)))
        .map(one -> one.toBuilder().reason(null).worse(null).build())
        .toList();
  }

  private static boolean isStillThere(Finding now) {
    String reason = now.reason();
    return reason == null
        || reason.equals(Finding.IN_BASELINE)
        || reason.equals(Finding.BEING_WATCHED)
        || reason.startsWith(Finding.IGNORED);
  }

  /**
   * The id follows the first holder, and another may have become the first. But one holder in the
   * JDK, as of threads, stands for many bugs, and one of an assertion for many assertions.
   */
  private static boolean isSameBug(Finding earlier, Finding now) {
    return earlier.id().equals(now.id())
        || (earlier.kind().equals(now.kind())
            && !now.kind().equals(Finding.ASSERTION)
            && !Collections.disjoint(
                earlier.holders(),
                now.holders().stream().filter(holder -> !holder.startsWith("java.")).toList()));
  }

  /** There are several earlier findings where those have merged since. */
  private static @Nullable String howWorse(List<Finding> earlier, Finding now) {
    List<String> newHolders =
        now.holders().stream()
            .filter(holder -> earlier.stream().noneMatch(one -> one.holders().contains(holder)))
            .toList();
    if (!newHolders.isEmpty()) {
      return "the baseline does not have the holder " + String.join(", nor ", newHolders);
    }
    List<Finding> ofClass =
        earlier.stream().filter(one -> one.className().equals(now.className())).toList();
    if (ofClass.isEmpty()) {
      return "in the baseline it kept " + earlier.get(0).className();
    }
    double factor =
        Math.max(
            factor(ofClass, now, Finding.Rate::objectsPerTransaction),
            factor(ofClass, now, Finding.Rate::bytesPerTransaction));
    return factor > WORSE_FACTOR && !isFixedNumber(ofClass, now)
        ? String.format(Locale.ROOT, "%,.1f times the baseline's rate for each transaction", factor)
        : null;
  }

  /** One escape is a higher rate in a shorter run, and no worse. */
  private static boolean isFixedNumber(List<Finding> earlier, Finding now) {
    return (now.kind().equals(Finding.ESCAPE) || now.kind().equals(Finding.ASSERTION))
        && earlier.stream().anyMatch(one -> one.count() == now.count());
  }

  /** Zero where either side has no such rate. One by the hour would measure the load. */
  private static double factor(
      List<Finding> earlier, Finding now, Function<Finding.Rate, @Nullable Double> measure) {
    double before = earlier.stream().mapToDouble(one -> rate(one, measure)).sum();
    return before > 0 ? rate(now, measure) / before : 0;
  }

  private static double rate(Finding finding, Function<Finding.Rate, @Nullable Double> measure) {
    Double rate = finding.rate() == null ? null : measure.apply(finding.rate());
    return rate == null ? 0 : rate;
  }
}
