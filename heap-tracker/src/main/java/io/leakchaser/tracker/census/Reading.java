package io.leakchaser.tracker.census;

import java.util.Collections;
import java.util.List;

/**
 * What one census measured of one row.
 *
 * @param entries the nodes, links and filled slots of its containers
 * @param owners how many objects have the field, or how many containers lie inside the members
 * @param largest the most entries that one owner has
 * @param dataBytes the used part of its long primitive arrays and strings
 * @param arrays how many of those there are
 * @param bytes of all whose shortest path leads through it
 * @param error the standard error of the entries, as a share of them; zero if they were all counted
 * @param dataError the same of the data bytes
 * @param classes the commonest among its members
 * @param firstRead the lowest number of the objects that were counted, which tells when a walk read
 *     them
 * @param lastRead the highest
 */
public record Reading(
    long entries,
    long owners,
    long largest,
    long dataBytes,
    long arrays,
    long bytes,
    float error,
    float dataError,
    Weak weak,
    Shape shape,
    List<Members> classes,
    int firstRead,
    int lastRead) {
  public static final Reading NOTHING = of(0, 0, 0);

  /** Of something that is only counted, as blocks outside the heap are. */
  public static Reading of(long count, long bytes, float error) {
    return new Reading(count, 1, 0, 0, 0, bytes, error, 0, Weak.NONE, Shape.PLAIN, List.of(), 0, 0);
  }

  /**
   * The entries that are weak references, or have one as their key or value.
   *
   * @param keepTheirKeys whether most of those that were looked at refer strongly to their referent
   * @param hashes the lowest of the cleared entries' hashes, so that two samples overlap
   */
  public record Weak(long references, long cleared, boolean keepTheirKeys, List<Long> hashes) {
    public static final Weak NONE = new Weak(0, 0, false, List.of());

    /** Whether none of the cleared entries is left from then. False if that cannot be told. */
    public boolean areAllNewSince(Weak earlier) {
      return !hashes.isEmpty()
          && !earlier.hashes.isEmpty()
          && Collections.disjoint(hashes, earlier.hashes);
    }
  }

  /** What the rules must know about how the owners came to be counted. */
  public enum Shape {
    PLAIN,
    /** Owners lie inside one another, as in a tree whose nodes have lists of children. */
    RECURSIVE,
    /** Running threads or loaded classes. The threads of one bounded pool have one owner. */
    CROWD,
    /** Only local variables hold it. */
    LOCAL,
    /** The walk lost an unknown part of it, so it has at least this much. */
    CUT
  }

  /** How many members are of one class. */
  public record Members(String className, boolean areKeys, long count) {}

  /** Whether nothing that a verdict reads differs. */
  public boolean countsTheSameAs(Reading other) {
    return entries == other.entries
        && owners == other.owners
        && largest == other.largest
        && dataBytes == other.dataBytes
        && weak.cleared == other.weak.cleared;
  }

  public long countOf(String className, boolean areKeys) {
    for (Members members : classes) {
      if (members.areKeys == areKeys && members.className.equals(className)) {
        return members.count;
      }
    }
    return 0;
  }
}
