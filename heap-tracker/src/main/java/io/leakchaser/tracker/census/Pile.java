package io.leakchaser.tracker.census;

import io.leakchaser.tracker.bounds.Bound;
import io.leakchaser.tracker.graph.HeapGraph;
import io.leakchaser.tracker.paths.Step;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What one holder keeps, as a reader needs to be told. Whether it is a finding is yet to be
 * decided.
 *
 * @param key the same in every census
 * @param count the objects of the class
 * @param size what the objects retain
 * @param marked which of the objects that the caller marked lie in it
 */
public record Pile(
    String key,
    Nature nature,
    String className,
    long count,
    Size size,
    Place place,
    @Nullable Bound bound,
    Marked marked) {

  /** What needs explaining in its own terms. */
  public enum Nature {
    PLAIN,
    /** One array or string gets longer, and no new object piles up. */
    ARRAY,
    THREADS,
    THREAD_LOCAL,
    LOADERS,
    CLASSES,
    /** Cleared references, or their entries, that are never dropped. */
    CLEARED,
    /** Dead objects that wait for the finalizer thread. */
    FINALIZING,
    /** Escapes that the JDK made once for itself. */
    JDK_CACHE,
    /** Off-heap blocks or handles that no object owns. */
    UNFREED
  }

  /**
   * The memory of all the piles that keep the same objects as this one.
   *
   * @param group the key of one of them, which is the same for them all
   * @param directBytes the capacity of the direct buffers among their objects
   */
  public record Size(String group, long bytes, long directBytes, boolean estimated) {}

  /**
   * Where the objects are kept.
   *
   * @param holder null where no path could be found
   * @param localOf if only local variables keep them, the name of those variables' thread
   * @param owner the object that has the field, as a number in the graph; NONE for a static
   * @param target what the field refers to, likewise
   * @param example a member or an entry, likewise
   */
  public record Place(
      @Nullable String holder,
      List<Step> path,
      @Nullable String localOf,
      int owner,
      int target,
      int example,
      Detail detail) {
    public static final Place UNKNOWN =
        new Place(
            null, List.of(), null, HeapGraph.NONE, HeapGraph.NONE, HeapGraph.NONE, Detail.NONE);
  }

  /**
   * What one path does not show.
   *
   * @param keepers if only local variables keep the objects, the threads that have most
   * @param loaderClass of the class loaders among the objects; empty if there are none
   */
  public record Detail(List<Keeper> keepers, String loaderClass) {
    public static final Detail NONE = new Detail(List.of(), "");
  }

  /** A thread with its share of a pile, and its frames if they are known. */
  public record Keeper(String thread, double share, List<String> frames) {}

  /**
   * Positions in the caller's list of objects.
   *
   * @param members those of the pile's class
   * @param parts the container's entries, and what the members keep
   * @param containers the container itself and its arrays
   */
  public record Marked(List<Integer> members, List<Integer> parts, List<Integer> containers) {
    public static Marked none() {
      return new Marked(new ArrayList<>(), new ArrayList<>(), new ArrayList<>());
    }

    public List<Integer> all() {
      return Stream.of(members, parts, containers).flatMap(List::stream).toList();
    }
  }

  public Pile with(@Nullable Bound other) {
    return new Pile(key, nature, className, count, size, place, other, marked);
  }

  /** With the holder and path of an earlier census, whose numbers of objects mean nothing now. */
  public Pile at(Place earlier) {
    return new Pile(
        key,
        nature,
        className,
        count,
        size,
        new Place(
            earlier.holder,
            earlier.path,
            earlier.localOf,
            place.owner,
            place.target,
            place.example,
            place.detail),
        bound,
        marked);
  }
}
