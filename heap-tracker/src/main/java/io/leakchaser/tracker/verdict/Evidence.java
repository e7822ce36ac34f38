package io.leakchaser.tracker.verdict;

import io.leakchaser.tracker.bounds.Bound;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** All that a verdict on one holder may depend on. */
public record Evidence(Holder holder, Growth growth, Circumstances circumstances) {

  /**
   * What is kept, and how.
   *
   * @param count of the objects that it keeps now
   * @param bytes that they retain, off the heap too
   * @param keepsNativeResources whether they are threads, classes or handles, which cost more than
   *     their bytes
   * @param ignoredBy the value of the option ignore that names it
   * @param usage as in a finding
   */
  public record Holder(
      Claim claim,
      long count,
      long bytes,
      boolean keepsNativeResources,
      @Nullable Bound bound,
      Anchorage anchorage,
      boolean isTestInfrastructure,
      @Nullable String ignoredBy,
      String usage) {

    double bytesEach() {
      return (double) bytes / Math.max(1, count);
    }
  }

  /** Why the objects might be a finding. */
  public enum Claim {
    GROWTH,
    /** Growth of off-heap blocks that no object owns, whose use cannot be watched. */
    UNFREED_GROWTH,
    /** A failed assertion, or an escape from a CHECK transaction. */
    VIOLATION,
    /** An escape of what the JDK made once for itself. */
    JDK_CACHE
  }

  /** What keeps the holder itself alive. */
  public enum Anchorage {
    LASTING,
    /** Only local variables. */
    METHOD,
    /** Only local variables of the main thread, or of the thread that is ending the JVM. */
    MAIN_METHOD
  }

  /**
   * How the holder has changed.
   *
   * @param history its measured counts, oldest first; the last is the present
   * @param rise what {@link Trend#rise} gives for that history
   * @param oldOnesLeft whether objects that it was seen to hold have since gone from it
   * @param reportedSince if it is a finding already, when its growth began
   */
  public record Growth(
      Births births,
      List<Measurement> history,
      @Nullable Rise rise,
      boolean oldOnesLeft,
      @Nullable Measurement reportedSince) {

    public static Growth of(
        Births births,
        List<Measurement> history,
        boolean oldOnesLeft,
        @Nullable Measurement reportedSince) {
      return new Growth(births, history, Trend.rise(history), oldOnesLeft, reportedSince);
    }
  }

  /** Why the verdict is wanted. */
  public enum Occasion {
    UNASKED,
    ASKED,
    /** An ordinary exit, which counts as asking. */
    EXIT,
    LEAK_TEST
  }

  /**
   * The check, and the JVM around the holder.
   *
   * @param patience the seconds of growth after which the agent speaks unasked
   * @param heap the bytes in use after collections, oldest first; the last is the present
   */
  public record Circumstances(
      Occasion occasion,
      Moment now,
      double patience,
      boolean strict,
      long maxHeap,
      List<Measurement> heap) {

    public static final double NEARLY_FULL = 0.8;

    public long heapInUse() {
      return heap.isEmpty() ? 0 : heap.get(heap.size() - 1).count();
    }

    public boolean isHeapNearlyFull() {
      return heapInUse() >= NEARLY_FULL * maxHeap;
    }
  }
}
