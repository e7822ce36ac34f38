package io.leakchaser.tracker.graph;

import java.util.List;

/**
 * How to get from a holder to each object that it piles up, exactly once.
 *
 * @param starts where the holder's contents begin
 * @param fields the numbers of the fields to follow; every array's elements are followed too
 * @param memberClass the index of the class to count
 * @param witnesses some of the objects, to tell later whether the old ones stay
 */
public record Route(
    List<Start> starts,
    List<Integer> fields,
    int memberClass,
    Counting counting,
    List<Integer> witnesses) {

  /** An object's field or, if the field is negative, the object itself. */
  public record Start(int object, int field) {}

  /** What is counted. */
  public enum Counting {
    /** The members, but none that lies inside another. */
    MEMBERS,
    /** Members that hang from one another. */
    LINKS,
    /** The used elements of the one member, an array or a string. */
    ELEMENTS
  }
}
