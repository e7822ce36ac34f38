package io.leakchaser.tracker.report;

import io.leakchaser.tracker.explain.Cause;
import io.leakchaser.tracker.paths.Step;
import io.leakchaser.tracker.verdict.Rule;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One bug or, with a reason, a note. Kind, usage and pool are text, as readers must tolerate new
 * ones.
 *
 * @param className "class" in JSON
 * @param bytes the memory retained
 * @param staleness transactions since the last use, where usage is stale; otherwise 0
 * @param holder null where no path could be found
 * @param otherHolders the holders of groups that were merged into this one
 * @param message what the programmer gave an assertion
 * @param explanation a sentence for what needs its own terms: a thread, a loader, an assertion
 * @param growth the holder's count at each point of the run
 * @param reason why a note is no finding
 * @param offHeap for a native leak
 * @param corruption for corruption, whose count and bytes are of the damaged blocks
 * @param secondsUntilFull when the pool would be full if this leak kept its measured pace
 * @param ownCode the vendors in the stack and the holder that are the application itself; null
 *     where that is not known
 * @param pool the one that it will exhaust first
 * @param library the native library that asked for the memory or the descriptors
 * @param worse how it is worse than in the baseline
 */
public record Finding(
    String id,
    String kind,
    String className,
    long count,
    long bytes,
    boolean estimated,
    String usage,
    long staleness,
    @Nullable String transaction,
    @Nullable String holder,
    List<String> otherHolders,
    List<String> stack,
    List<Step> path,
    @Nullable Rate rate,
    List<Point> growth,
    @Nullable String message,
    @Nullable String explanation,
    @Nullable String reason,
    @Nullable OffHeap offHeap,
    @Nullable Corruption corruption,
    @Nullable Double secondsUntilFull,
    @Nullable List<String> ownCode,
    String pool,
    @Nullable String library,
    @Nullable Cause cause,
    @Nullable String worse) {
  public static final String ASSERTION = "assertion";
  public static final String ESCAPE = "escape";
  public static final String LEAK = "leak";
  public static final String ACCUMULATION = "accumulation";
  public static final String NATIVE_LEAK = "native-leak";
  public static final String CORRUPTION = "corruption";

  /** The reason of a note that becomes a finding if its holder goes on growing. */
  public static final String BEING_WATCHED = Rule.BEING_WATCHED;

  /** How the reason begins in a note that an ignore has made. The ignore's value follows. */
  public static final String IGNORED = "excused by ignore=";

  /** The reason of a note that a baseline has made. */
  public static final String IN_BASELINE = "it is in the baseline, and not markedly worse";

  public static final String HEAP = "heap";
  public static final String DIRECT = "direct";
  public static final String MALLOC = "malloc";
  public static final String METASPACE = "metaspace";
  public static final String THREADS = "threads";
  public static final String DESCRIPTORS = "descriptors";

  public static final String URGENT = "urgent";
  public static final String STEADY = "steady";
  public static final String SLOW = "slow";

  public static final String STALE = "stale";
  public static final String IN_USE = "in-use";
  public static final String UNKNOWN = "unknown";

  private static final double SECONDS_OF_AN_HOUR = 3_600;
  private static final double SECONDS_OF_30_DAYS = 30 * 24 * SECONDS_OF_AN_HOUR;

  /** Begins an empty finding on the heap. */
  public static FindingBuilder builder(String id, String kind, String className) {
    return new FindingBuilder(id, kind, className);
  }

  public FindingBuilder toBuilder() {
    return new FindingBuilder(this);
  }

  /** Steady also where no time until the pool is full has been measured. */
  public String severity() {
    if (secondsUntilFull == null) {
      return STEADY;
    }
    if (secondsUntilFull <= SECONDS_OF_AN_HOUR) {
      return URGENT;
    }
    return secondsUntilFull > SECONDS_OF_30_DAYS ? SLOW : STEADY;
  }

  /** The holder, if there is one, and then the others. */
  public List<String> holders() {
    return Stream.concat(Stream.ofNullable(holder), otherHolders.stream()).toList();
  }

  /** For a finding that names no pool. Its time until full, if it has one, is the heap's. */
  public static String assumedPool(String kind, boolean hasTimeUntilFull) {
    return !hasTimeUntilFull && (kind.equals(NATIVE_LEAK) || kind.equals(CORRUPTION))
        ? MALLOC
        : HEAP;
  }

  /** How fast a leak grows. The first two are null where no transaction has run. */
  public record Rate(
      @Nullable Double objectsPerTransaction,
      @Nullable Double bytesPerTransaction,
      double objectsPerHour,
      double bytesPerHour) {}

  /** A point of the run: in transactions or, where the rate has none, in milliseconds. */
  public record Point(long at, long count) {}
}
