package io.leakchaser.tracker.bounds;

import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * What keeps a container from growing for ever.
 *
 * @param limit the most entries, or {@link #NO_LIMIT} where no number is stated
 * @param className where the graph cannot prove the bound, the class whose declaration must
 * @param field for a fixed table, the field of that class that must be final
 */
public record Bound(Kind kind, long limit, @Nullable String className, @Nullable String field) {
  public static final long NO_LIMIT = -1;
  public static final Bound UNREAD = new Bound(Kind.UNREAD, NO_LIMIT);

  /** Some caches evict in batches, or on another thread, and so overshoot for a while. */
  private static final double OVERSHOOT = 1.25;

  /** The ways of being bounded. */
  public enum Kind {
    ENTRIES,
    /** A limit that is not a number of entries, such as a weight. */
    OTHER,
    EXPIRY,
    /**
     * A comparison in the code, whose limit could not be read or that has yet to be seen to run.
     */
    UNREAD,
    /** A subclass of LinkedHashMap, for a dump that comes without its code. */
    EVICTS_ELDEST,
    FIXED_TABLE,

    THREAD_POOL,
    LOADED_CLASSES
  }

  public Bound(Kind kind, long limit) {
    this(kind, limit, null, null);
  }

  public boolean isExceededBy(long count) {
    return limit != NO_LIMIT && count > limit * (kind == Kind.FIXED_TABLE ? 1 : OVERSHOOT);
  }

  /** The reason for a note. */
  public String describe(long count) {
    String holds = String.format(Locale.ROOT, "it holds %,d", count);
    // Some caches evict only after a while.
    String most =
        limit == NO_LIMIT
            ? ""
            : String.format(
                Locale.ROOT, count > limit ? " with a limit of %,d" : " of at most %,d", limit);
    return switch (kind) {
      case ENTRIES -> holds + most;
      case OTHER -> holds + ", and limits its own size";
      case UNREAD -> holds + ", and its code has a limit that may yet stop it";
      case EXPIRY -> holds + ", which expire";
      case EVICTS_ELDEST -> holds + most + ", and can evict its eldest entry";
      case FIXED_TABLE -> holds + most + ", in a fixed table";

      case THREAD_POOL -> holds + most + ", as threads of one pool";
      case LOADED_CLASSES -> holds + ", in step with the classes that are loaded";
    };
  }
}
