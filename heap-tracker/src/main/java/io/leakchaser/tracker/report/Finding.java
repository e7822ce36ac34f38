package io.leakchaser.tracker.report;

import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One bug or, with a reason, a note. Kind and usage are text, as readers must tolerate new ones.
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
 * @param secondsUntilFull when the heap would be full if this leak kept its measured pace
 * @param ownCode the {@link #vendor vendors} in the stack and the holder that are the application
 *     itself; null where that is not known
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
    @Nullable List<String> ownCode) {
  public static final String ASSERTION = "assertion";
  public static final String ESCAPE = "escape";
  public static final String LEAK = "leak";
  public static final String ACCUMULATION = "accumulation";
  public static final String NATIVE_LEAK = "native-leak";
  public static final String CORRUPTION = "corruption";

  /** The reason of a note that becomes a finding if its holder goes on growing. */
  public static final String BEING_WATCHED = "it is growing, and is being watched";

  public static final String STALE = "stale";
  public static final String IN_USE = "in-use";
  public static final String UNKNOWN = "unknown";

  /** One that concerns the heap alone. */
  public Finding(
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
      @Nullable String reason) {
    this(
        id,
        kind,
        className,
        count,
        bytes,
        estimated,
        usage,
        staleness,
        transaction,
        holder,
        otherHolders,
        stack,
        path,
        rate,
        growth,
        message,
        explanation,
        reason,
        null,
        null,
        null,
        null);
  }

  /**
   * The first two parts of the package in the name of a class, field or frame, such as com.acme.
   */
  public static String vendor(String name) {
    return Stream.of(name.split("\\.", -1))
        .takeWhile(part -> !part.isEmpty() && Character.isLowerCase(part.charAt(0)))
        .limit(2)
        .collect(Collectors.joining("."));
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
