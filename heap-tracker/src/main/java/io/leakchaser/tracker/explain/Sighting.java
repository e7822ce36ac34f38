package io.leakchaser.tracker.explain;

import io.leakchaser.tracker.census.Pile;
import io.leakchaser.tracker.regions.TransactionType;
import io.leakchaser.tracker.track.Asserted;
import io.leakchaser.tracker.verdict.Evidence;
import java.lang.ref.Reference;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A pile, with what only this JVM knows about it.
 *
 * @param stack where one of its objects was made
 * @param members some of its objects, which can be watched for use
 * @param assertion one of the assertions that have failed, if it is made of those
 * @param blocks the off-heap blocks and handles that its objects own, or that it is made of
 */
public record Sighting(
    Evidence.Claim claim,
    Pile pile,
    List<String> stack,
    @Nullable TransactionType transaction,
    Evidence.Makers makers,
    List<Reference<?>> members,
    @Nullable Asserted assertion,
    Blocks blocks,
    @Nullable Taken taken) {

  /** What its objects have of a pool beside the heap, and the native library that asked for it. */
  public record Taken(String pool, long amount, @Nullable String library) {}

  /** Memory and handles outside the heap. */
  public record Blocks(long blocks, long handles, long bytes, boolean estimated) {
    public static final Blocks NONE = new Blocks(0, 0, 0, false);

    public boolean areAny() {
      return blocks + handles > 0;
    }
  }

  /** Of a dump, which has no samples. */
  public static Sighting of(Evidence.Claim claim, Pile pile) {
    return new Sighting(
        claim, pile, List.of(), null, Evidence.Makers.UNKNOWN, List.of(), null, Blocks.NONE, null);
  }

  public Sighting with(Pile other) {
    return new Sighting(
        claim, other, stack, transaction, makers, members, assertion, blocks, taken);
  }

  public Sighting in(TransactionType type) {
    return new Sighting(claim, pile, stack, type, makers, members, assertion, blocks, taken);
  }

  public Sighting withMembers(List<Reference<?>> some) {
    return new Sighting(claim, pile, stack, transaction, makers, some, assertion, blocks, taken);
  }

  /** The stack is that of the call that took it, if that is known. */
  public Sighting with(Taken more, List<String> taking) {
    return new Sighting(
        claim,
        pile,
        taking.isEmpty() ? stack : taking,
        transaction,
        makers,
        members,
        assertion,
        blocks,
        more);
  }

  /** A stack stays good when the sample that gave it is no longer among those that a walk meets. */
  public Sighting after(@Nullable Sighting earlier) {
    return earlier == null || makers != Evidence.Makers.UNKNOWN || earlier.stack.isEmpty()
        ? this
        : new Sighting(
            claim,
            pile,
            earlier.stack,
            earlier.transaction,
            earlier.makers,
            members.isEmpty() ? earlier.members : members,
            assertion,
            blocks,
            taken);
  }
}
