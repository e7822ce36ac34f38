package io.leakchaser.tracker.code;

import io.leakchaser.tracker.bounds.Bound;

/**
 * A comparison with a limit, on which a container's entries are removed or refused.
 *
 * @param limit in entries, in the code's own unit of weight or in milliseconds; or {@link #UNREAD}
 * @param at the frame that compares
 */
public record CodeBound(Kind kind, long limit, String at, Proof proof) {
  public static final long UNREAD = -1;

  /** Of all objects that have the field together, as the limit is for each one's container. */
  public Bound asBound(long owners) {
    if (proof == Proof.NONE || limit == UNREAD) {
      return Bound.UNREAD;
    }
    return switch (kind) {
      case ENTRIES -> new Bound(Bound.Kind.ENTRIES, limit * Math.max(1, owners));
      case WEIGHT -> new Bound(Bound.Kind.OTHER, Bound.NO_LIMIT);
      case AGE -> new Bound(Bound.Kind.EXPIRY, Bound.NO_LIMIT);
    };
  }

  /** What is compared with the limit. */
  public enum Kind {
    ENTRIES,
    WEIGHT,
    AGE
  }

  /** How well it is known that the comparison runs, from worst to best. */
  public enum Proof {
    /** It is in the code. No counter has been able to say whether it runs. */
    NONE,
    /** The code cannot add an entry without running it. */
    ON_EVERY_ADD,
    /** Counters saw it run, with every add or as a sweep. */
    SEEN
  }
}
