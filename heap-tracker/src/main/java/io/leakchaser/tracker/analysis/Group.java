package io.leakchaser.tracker.analysis;

import io.leakchaser.tracker.bounds.Bound;
import io.leakchaser.tracker.graph.Route;
import io.leakchaser.tracker.report.Finding;
import io.leakchaser.tracker.report.OffHeap;
import io.leakchaser.tracker.report.Step;
import io.leakchaser.tracker.verdict.Births;
import io.leakchaser.tracker.verdict.Measurement;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The survivors of one holder, measured. Whether they are a finding is yet to be decided.
 *
 * @param key the same for the same holder in every analysis
 * @param awaitsClearing whether it has more dead entries, which will count once they are cleared
 * @param examples the numbers of the suspects whose stacks best tell where the group was made
 * @param members the numbers of the oldest suspects of the class that is named
 * @param chart how many of the objects had been made by each of some moments
 * @param route how to count the objects again in the live heap, if there is a way
 */
public record Group(
    String key,
    String kind,
    Nature nature,
    String className,
    Size size,
    boolean awaitsClearing,
    Place place,
    Births births,
    @Nullable Bound bound,
    List<Integer> members,
    List<Integer> examples,
    List<Measurement> chart,
    @Nullable Route route,
    @Nullable OffHeap offHeap) {

  /** What needs explaining in its own terms. */
  public enum Nature {
    PLAIN,
    ARRAY,
    THREADS,
    THREAD_LOCAL,
    LOADERS,
    CLASSES,
    /** Cleared references, or their entries, that are never dropped. */
    CLEARED,
    /** Escapes that the JDK made once for itself. */
    JDK_CACHE,
    /** Off-heap blocks or handles that no object owns. */
    UNFREED
  }

  /**
   * How much the holder keeps.
   *
   * @param count the objects or, of a growing array, the elements in use
   * @param leaked how many of those the births ascribe to a leak
   * @param bytes what all of them retain, off the heap too
   */
  public record Size(long count, long leaked, long bytes, boolean estimated) {}

  /**
   * Where the objects are kept.
   *
   * @param holder null where no path could be found
   * @param localOf if only local variables keep them, the name of those variables' thread
   */
  public record Place(
      @Nullable String holder,
      List<String> otherHolders,
      List<Step> path,
      @Nullable String localOf) {
    public static final Place UNKNOWN = new Place(null, List.of(), List.of(), null);
  }

  public boolean isGrowth() {
    return kind.equals(Finding.LEAK);
  }

  public Group with(OffHeap kept, boolean sampled) {
    Size both =
        new Size(size.count, size.leaked, size.bytes + kept.bytes(), size.estimated || sampled);
    return new Group(
        key,
        kind,
        nature,
        className,
        both,
        awaitsClearing,
        place,
        births,
        bound,
        members,
        examples,
        chart,
        route,
        kept);
  }
}
