package io.leakchaser.tracker.watch;

/** Decides when the heap is counted unasked. A heap that is filling never waits for a budget. */
public final class Schedule {
  private static final double DEFAULT_INTERVAL = 30;

  // Shares of a core. The first two are for the default interval; who asks for less accepts more.
  private static final double SHARE = 0.003;
  private static final double SHARE_WHILE_A_ROW_RISES = 0.006;
  private static final double SHARE_WHILE_THE_HEAP_GROWS = 0.02;
  private static final double SHARE_WHILE_THE_HEAP_FILLS = 0.4;

  /** A short run needs a history too: so many seconds after the start-up get more than that. */
  private static final double FIRST_SECONDS = 4;

  private static final double SHARE_OF_THE_FIRST_SECONDS = 0.25;
  private static final double YOUNG_SECONDS = 20;
  private static final double SHARE_WHILE_YOUNG = 0.05;
  private static final double FIRST_CREDIT_SECONDS = 0.4;

  /** Until then, one gap at the lowest share could hide a good part of the run. */
  private static final double FIRST_MINUTES_SECONDS = 300;

  /** A young run is counted each time that it is older by this share. */
  private static final double OLDER = 0.2;

  private static final int COUNTS_IN_AN_INTERVAL = 6;

  /** The heap is counted again when it may have gained this share of its maximum. */
  private static final double NOTABLE_GAIN = 0.02;

  private static final int MOST_TIMES_IN_VAIN = 3;

  /** When this many times as much is alive as ever before, a trend gets its counts quickly. */
  private static final double NEW_HIGH = 1.25;

  private static final int COUNTS_AFTER_A_NEW_HIGH = 3;

  /** A heap that would be full within this time is filling. */
  private static final double SOON_SECONDS = 60;

  private static final double FULL_SOON = 0.6;

  private final HeapLevel heap;
  private final double interval;
  private final double generosity;
  private double started = Double.NaN;
  private double lastEnd;
  private double lastCost;
  private double credit = FIRST_CREDIT_SECONDS;
  private long usedAfterCount;
  private long liveBefore;
  private long mostLive;
  private int quickCounts;
  private boolean rising;
  private int timesInVain;

  public Schedule(HeapLevel heap, double interval) {
    this.heap = heap;
    this.interval = interval;
    generosity = Math.max(1, DEFAULT_INTERVAL / Math.max(1, interval));
  }

  /** Whether the run is so young that its progress, and not only the clock, calls for counts. */
  public boolean isYoung(double now) {
    return !(now - started >= YOUNG_SECONDS);
  }

  public void beYoungAgain() {
    started = Double.NaN;
  }

  /** Whether there is time to spare for a count. */
  public boolean isAffordable(double now) {
    return creditAt(now) >= 0;
  }

  private double creditAt(double now) {
    double age = Double.isNaN(started) ? 0 : now - started;
    boolean needsMore = rising || age < FIRST_MINUTES_SECONDS;
    double share = Math.min(0.25, generosity * (needsMore ? SHARE_WHILE_A_ROW_RISES : SHARE));
    if (age < YOUNG_SECONDS) {
      share = Math.max(share, age < FIRST_SECONDS ? SHARE_OF_THE_FIRST_SECONDS : SHARE_WHILE_YOUNG);
    }
    return Math.min(
        age < YOUNG_SECONDS ? FIRST_CREDIT_SECONDS : 0, credit + share * (now - lastEnd));
  }

  public boolean isDueByTheClock(double now) {
    double age = Double.isNaN(started) ? 0 : now - started;
    if (quickCounts > 0 && (now - lastEnd) * SHARE_WHILE_THE_HEAP_GROWS >= lastCost) {
      return true;
    }
    // What has allocated nothing has not grown.
    return now - lastEnd >= Math.min(OLDER * age, interval / COUNTS_IN_AN_INTERVAL)
        && (HeapLevel.used() != usedAfterCount || now - lastEnd >= interval)
        && isAffordable(now);
  }

  /** Whether the heap has gained so much that it must be counted, whatever the budget says. */
  public boolean isDueByTheHeap(double now, boolean hasFinding) {
    double step = NOTABLE_GAIN * heap.max();
    long expected = heap.expectedGain(now);
    long left = heap.gainAfterCollections();
    if (expected < step && left < step * (1 << timesInVain)) {
      return false;
    }
    double waited = now - lastEnd;
    long gain =
        Math.max(
            expected,
            timesInVain == 0 || heap.afterCollection() >= Level.NEARLY_FULL * heap.max()
                ? left
                : 0);
    boolean fills = gain * SOON_SECONDS > (heap.max() - heap.live() - gain) * waited;
    double share = fills && !hasFinding ? SHARE_WHILE_THE_HEAP_FILLS : SHARE_WHILE_THE_HEAP_GROWS;
    return waited * share >= lastCost;
  }

  /** The share is how full the fullest pool beside the heap is, of those that gain notably. */
  public boolean isDueByAPool(double now, double share, boolean hasFinding) {
    return share > 0
        && (now - lastEnd)
                * (share > FULL_SOON && !hasFinding
                    ? SHARE_WHILE_THE_HEAP_FILLS
                    : SHARE_WHILE_THE_HEAP_GROWS)
            >= lastCost;
  }

  /** To be called after every count, also one that failed. The cost is processor time. */
  public void counted(double now, double costSeconds, boolean anyRises) {
    credit = Math.max(-costSeconds, Math.max(0, creditAt(now)) - costSeconds);
    started = Double.isNaN(started) ? now : started;
    // Garbage that is promoted also raises what collections leave.
    boolean grew = heap.live() - liveBefore >= NOTABLE_GAIN * heap.max() / 4;
    timesInVain = grew ? 0 : Math.min(MOST_TIMES_IN_VAIN, timesInVain + 1);
    liveBefore = heap.live();
    boolean isNews = !rising && !isYoung(now) && liveBefore > NEW_HIGH * mostLive;
    quickCounts = isNews ? COUNTS_AFTER_A_NEW_HIGH : Math.max(0, quickCounts - 1);
    mostLive = Math.max(mostLive, liveBefore);
    lastEnd = now;
    lastCost = costSeconds;
    rising = anyRises;
    usedAfterCount = HeapLevel.used();
  }
}
