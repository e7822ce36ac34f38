package io.leakchaser.tracker.confirm;

import io.leakchaser.tracker.census.Pile;
import java.util.List;

/** The objects of one holder that have outlived their deadline. */
public record Violation(boolean wasAsserted, Pile pile) {
  /** What the JDK makes once for itself is left by no more transactions than this. */
  static final int MOST_OCCASIONS_OF_A_ONE_OFF = 12;

  /** Of objects whose path is not known, or of blocks that no object owns. */
  static Violation withNoHolder(
      boolean wasAsserted,
      String key,
      Pile.Nature nature,
      String className,
      long count,
      long bytes,
      List<Integer> marks) {
    return new Violation(
        wasAsserted,
        new Pile(
            key,
            nature,
            className,
            count,
            new Pile.Size(key, bytes, 0, nature != Pile.Nature.UNFREED),
            Pile.Place.UNKNOWN,
            null,
            new Pile.Marked(marks, List.of(), List.of())));
  }
}
