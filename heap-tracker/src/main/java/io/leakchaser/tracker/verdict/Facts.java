package io.leakchaser.tracker.verdict;

import io.leakchaser.tracker.bounds.Bound;
import io.leakchaser.tracker.report.Finding;
import io.leakchaser.tracker.verdict.Evidence.Anchorage;
import io.leakchaser.tracker.verdict.Evidence.Occasion;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The questions that the rules ask of the evidence. */
final class Facts {
  /** Outside a leak test, less than this is a note. */
  private static final long FEW_KILOBYTES = 16 << 10;

  /** With no transaction to count by, anything smaller may be a program that is starting up. */
  private static final int FEWEST_BY_THE_CLOCK = 256;

  private static final long LEAST_BYTES_BY_THE_CLOCK = 256 << 10;

  /** Fewer new objects than this may be chance, unless they are large. */
  private static final int FEWEST_GAINED = 12;

  private static final long LARGE_GAIN_BYTES = 4 << 20;
  private static final double MINUTE = 60;
  private static final double TENTH = 0.1;

  /** What a holder must have of a nearly full heap's growth, and of the heap, to be blamed. */
  private static final double LARGE_SHARE = 0.25;

  private static final double LEAST_SHARE_OF_HEAP = 0.01;

  /** A rise over this part of the run cannot be one tooth of many. */
  private static final double TELLING_PART = 1 / 3.0;

  /** Where the code has never freed anything, this part is enough. */
  private static final double TELLING_PART_AT_NEW_SITES = 0.05;

  /** Against births that thin out, a rise must add this share, or last half of the run. */
  private static final double MARKED_SHARE = 0.2;

  /** A steady leak gains half of its objects in the second half of a test. */
  private static final double LEAKING_SHARE_OF_A_TEST = 0.4;

  /** Below this share of a holder's objects, a change would be lost in their fluctuation. */
  private static final double NOTICEABLE_SHARE = 0.05;

  /** How much of the gain that births predict must be measured, to confirm or to refute them. */
  private static final double CONFIRMING = 0.7;

  private static final double REFUTING = 0.5;

  final Evidence.Holder holder;
  final Evidence.Growth growth;
  final Evidence.Circumstances circumstances;
  private final Births births;
  private final List<Measurement> history;
  private final @Nullable Rise rise;
  private final Moment now;

  Facts(Evidence evidence) {
    holder = evidence.holder();
    growth = evidence.growth();
    circumstances = evidence.circumstances();
    births = growth.births();
    history = growth.history();
    rise = growth.rise();
    now = circumstances.now();
  }

  boolean isAsked() {
    return circumstances.occasion() != Occasion.UNASKED;
  }

  boolean isViolationInRunningMethod() {
    return holder.claim() == Evidence.Claim.VIOLATION
        && holder.anchorage() != Anchorage.LASTING
        && (!isAsked() || circumstances.occasion() == Occasion.EXIT);
  }

  boolean isWorkingData() {
    return holder.anchorage() == Anchorage.MAIN_METHOD && now.transactions() == 0;
  }

  boolean isStrict() {
    return circumstances.strict() && holder.claim() == Evidence.Claim.GROWTH;
  }

  String whyNotStale() {
    return holder.usage().equals(Finding.IN_USE)
        ? "they are in use, and strict=true reports only what is stale"
        : "strict=true reports only what is stale, and their use has not been watched for long"
            + " enough, or cannot be";
  }

  /** A bound is no excuse if it is broken, could not fit, or lets the container fill the heap. */
  boolean isWithinItsBound() {
    Bound bound = holder.bound();
    if (bound == null || bound.isExceededBy(holder.count())) {
      return false;
    }
    long maxHeap = circumstances.maxHeap();
    boolean fits = bound.limit() * holder.bytesEach() <= maxHeap;
    return fits
        && !(fillsTheHeap() && holder.bytes() >= LARGE_SHARE * maxHeap)
        && growth.reportedSince() == null;
  }

  String describeBound() {
    return Objects.requireNonNull(holder.bound()).describe(holder.count());
  }

  boolean hasStopped() {
    Measurement since = Objects.requireNonNull(growth.reportedSince());
    long highest = history.stream().mapToLong(Measurement::count).max().orElse(0);
    // A program that has run out of memory stands still, and so does its leak.
    return rise == null
        && !circumstances.isHeapNearlyFull()
        && Trend.hasStopped(
            history,
            since.at(),
            Math.max(1, highest - since.count()),
            TENTH * circumstances.patience());
  }

  boolean fillsTheHeap() {
    if (!circumstances.isHeapNearlyFull()) {
      return false;
    }
    // A fast leak leaves no time for a history, so its births must do.
    double gained = hasSteadyBirths() ? bytesByBirths() : 0;
    Moment since = births.since();
    if (rise != null) {
      gained = Math.max(gained, bytesOf(rise.gain()));
      since = rise.from().at();
    }
    return gained >= LEAST_SHARE_OF_HEAP * circumstances.maxHeap()
        && gained >= LARGE_SHARE * heapGainSince(since);
  }

  private long heapGainSince(Moment since) {
    return circumstances.heapInUse()
        - circumstances.heap().stream()
            .filter(level -> level.at().seconds() >= since.seconds())
            .mapToLong(Measurement::count)
            .min()
            .orElse(0);
  }

  boolean grewByATenthOfTheHeap() {
    if (rise == null || rise.seconds() < MINUTE) {
      return false;
    }
    // A walk of a large heap can come late. Births tell what the holder had gained by then.
    double gained = Math.max(bytesOf(rise.gain()), hasSteadyBirths() ? bytesByBirths() : 0);
    return gained >= TENTH * circumstances.maxHeap();
  }

  boolean grewForLong() {
    return rise != null && rise.seconds() >= circumstances.patience();
  }

  /** Whether the rise is neither small, nor the tail of a growth that slows down. */
  boolean isRiseMarked() {
    if (rise == null || isSlight(rise.gain())) {
      return false;
    }
    return !isSlowing()
        || rise.gain() >= MARKED_SHARE * rise.to().count()
        || partSince(Moment.START, rise.from().at()) >= 0.5;
  }

  /** A leak test is measured from its middle to its end, and no gain is too small for it. */
  boolean roseThroughALeakTest() {
    return circumstances.occasion() == Occasion.LEAK_TEST
        && rise != null
        && rise.gain() >= FEWEST_GAINED
        && (!isSlowing() || rise.gain() >= LEAKING_SHARE_OF_A_TEST * rise.to().count());
  }

  private boolean isSlowing() {
    return births.pattern() == Births.Pattern.THINNING_OUT
        || births.pattern() == Births.Pattern.MOSTLY_FROM_WARM_UP;
  }

  boolean isRiseTelling() {
    return rise != null && isLongEnough(rise.from().at());
  }

  private boolean isLongEnough(Moment since) {
    double part = partSince(Moment.START, since);
    return part >= TELLING_PART
        || now.seconds() - since.seconds() >= MINUTE
        || (births.sitesAreNew() && !growth.oldOnesLeft() && part >= TELLING_PART_AT_NEW_SITES);
  }

  /**
   * Two measurements tell a late leak from a queue, whose newest objects are born just as evenly.
   */
  boolean roseSinceAnEarlierLook() {
    Births.Late late = births.late();
    if (late == null || growth.oldOnesLeft() || !isLongEnough(late.since())) {
      return false;
    }
    double predicted = late.share() * holder.count();
    return !isSlight(Math.round(predicted))
        && measuresUpTo(late.since(), predicted, CONFIRMING)
        && history.stream().anyMatch(earlier -> isTelling(earlier, late.since(), predicted));
  }

  /** Measurements outrank births. */
  boolean hasSteadyBirths() {
    long predicted = Math.round(births.share() * holder.count());
    return births.areSteady()
        && measuresUpTo(births.since(), (double) predicted, REFUTING)
        && !Trend.hasStopped(history, births.since(), predicted, TENTH * circumstances.patience());
  }

  /** Whether each earlier measurement lies far enough below the present for that steady gain. */
  private boolean measuresUpTo(Moment since, double gain, double least) {
    long present = history.get(history.size() - 1).count();
    Measurement first =
        history.stream()
            .filter(earlier -> isTelling(earlier, since, gain))
            .findFirst()
            .orElse(null);
    return first == null || present - first.count() >= least * gain * partSince(since, first.at());
  }

  private boolean isTelling(Measurement earlier, Moment since, double gain) {
    return earlier.at().seconds() >= since.seconds()
        && gain * partSince(since, earlier.at()) >= Math.max(1, NOTICEABLE_SHARE * holder.count());
  }

  boolean isSmall() {
    long gained =
        births.areSteady() || rise == null
            ? Math.round(births.share() * holder.count())
            : rise.gain();
    return circumstances.occasion() != Occasion.LEAK_TEST
        && !holder.keepsNativeResources()
        && (bytesOf(gained) < FEW_KILOBYTES
            || (births.byTheClock()
                && gained < FEWEST_BY_THE_CLOCK
                && bytesOf(gained) < LEAST_BYTES_BY_THE_CLOCK));
  }

  private boolean isSlight(long gained) {
    return (gained < FEWEST_GAINED && bytesOf(gained) < LARGE_GAIN_BYTES)
        || (bytesOf(gained) < FEW_KILOBYTES && !holder.keepsNativeResources());
  }

  boolean isMeasuredLevel() {
    return partSince(Moment.START, history.get(0).at()) >= NOTICEABLE_SHARE && !isMeasuredHigher();
  }

  boolean isMeasuredHigher() {
    return history.get(history.size() - 1).count() > history.get(0).count();
  }

  String reasonFromBirths() {
    return births.areSteady() ? "their number has not risen lately" : births.pattern().reason();
  }

  private double bytesByBirths() {
    return births.share() * holder.bytes();
  }

  private double bytesOf(long objects) {
    return objects * holder.bytesEach();
  }

  /** How much of the run from the start until the latest measurement came after the point. */
  private double partSince(Moment start, Moment point) {
    Moment end = history.get(history.size() - 1).at();
    return end.transactions() - start.transactions() >= FEWEST_GAINED
        ? (double) (end.transactions() - point.transactions())
            / (end.transactions() - start.transactions())
        : (end.work() - point.work()) / Math.max(1, end.work() - start.work());
  }
}
