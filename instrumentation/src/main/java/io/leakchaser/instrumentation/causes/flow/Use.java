package io.leakchaser.instrumentation.causes.flow;

import io.leakchaser.instrumentation.causes.program.Place;

/**
 * An instruction that changes or searches the container.
 *
 * @param origin where the container is handed to the helper that has the instruction; else its
 *     place
 * @param isDirect whether it is a call on the container or parent itself, and not on a view or copy
 */
public record Use(Place place, Place origin, Role role, Outcome outcome, boolean isDirect) {
  Use(Place place, Role role, Outcome outcome, boolean isDirect) {
    this(place, place, role, outcome, isDirect);
  }

  Use from(Place caller) {
    return new Use(place, caller, role, outcome, isDirect);
  }

  /** What it does. The removals are in the order in which a reader would suspect them. */
  public enum Role {
    ADD,
    LOOK_UP,
    REMOVE_KEY,
    REMOVE_MATCHING,
    /** The entry that the code is at: an iterator's, an index's or a function's. */
    REMOVE_CURRENT,
    /** An entry whose reference has come out of a ReferenceQueue. */
    REMOVE_COLLECTED,
    /** Whichever entries are next, as from a queue. */
    REMOVE_NEXT,
    CLEAR,
    /** The container is replaced, or taken out of its parent. */
    DROP,
    /** A field on the way to the container is set to null. */
    NULLIFY;

    public boolean removes() {
      return this != ADD && this != LOOK_UP;
    }

    public boolean empties() {
      return this == CLEAR || this == DROP || this == NULLIFY;
    }
  }

  /** How to tell, once it has run, that it added, removed or found an entry. */
  public enum Outcome {
    ALWAYS,
    RESULT_IS_NULL,
    /** The result is neither null nor false. */
    RESULT_IS_THERE,
    /** Only the container's size can tell for sure. */
    SIZE,
    /** As for the size, of a function whose null removes the entry. */
    COMPUTED,
    /** It hands the work to other code, as a method reference does. */
    UNSEEN
  }
}
