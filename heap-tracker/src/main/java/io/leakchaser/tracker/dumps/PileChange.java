package io.leakchaser.tracker.dumps;

import org.jspecify.annotations.Nullable;

/** How one holder changed between two dumps, and whether that is a leak. */
record PileChange(HolderPile pile, long bytesBefore, PiledClass members, @Nullable String excuse) {
  private static final long LEAST_BYTES = 32 * 1024;

  /** Less than this share of the live heap is lost in a program's ordinary ups and downs. */
  private static final double NOTICEABLE = 0.002;

  /** Marked growth is this share of the holder's earlier size, or the next of the live heap. */
  private static final double MARKED = 0.2;

  private static final double MARKED_OF_HEAP = 0.05;
  private static final int FEWEST_NEW_MEMBERS = 3;

  /**
   * A holder that the earlier dump lacks needs this many, unless it has a marked share of the heap.
   */
  private static final int FEWEST_IN_NEW_HOLDER = 100;

  /** The whole heap must have gained at least this share of what the holder did. */
  private static final double REALLY_NEW = 0.25;

  /** A bound is no excuse for a container that had this share of a heap that ran out. */
  private static final double FILLING = 0.25;

  static PileChange of(
      SearchedDump heap, HolderPile pile, SearchedDump earlierHeap, HolderPile earlier) {
    long gained = pile.bytes - earlier.bytes;
    String excuse = pile.isCrowd() ? null : bySize(gained, earlier.bytes, heap.bytes());
    PiledClass members = PiledClass.of(heap, pile, earlierHeap, earlier, excuse == null);
    if (excuse == null && !pile.isCrowd()) {
      excuse = byMembers(members, gained, heap, earlierHeap);
      excuse = excuse == null ? byContainer(heap, pile, earlier, members) : excuse;
    }
    return new PileChange(pile, earlier.bytes, members, excuse);
  }

  long bytes() {
    return pile.bytes - bytesBefore;
  }

  private static @Nullable String bySize(long gained, long before, long live) {
    if (gained <= 0) {
      return "it did not grow";
    }
    if (gained < Math.max(LEAST_BYTES, NOTICEABLE * live)) {
      return "it grew by too little memory to tell from ordinary change";
    }
    return gained < MARKED * before && gained < MARKED_OF_HEAP * live
        ? "it grew by only " + FindingComposer.percent(gained, before)
        : null;
  }

  private static @Nullable String byContainer(
      SearchedDump heap, HolderPile pile, HolderPile earlier, PiledClass members) {
    ClearedEntries cleared = pile.contents.cleared;
    if (2 * cleared.count() > members.now() - members.before()
        && cleared.areAllNewSince(earlier.contents.cleared)) {
      return "its dead weak entries wait to be dropped, and none is left from the earlier dump";
    }
    if (2 * (pile.contents.collectable - earlier.contents.collectable)
        > members.now() - members.before()) {
      return "its new entries are kept only softly or weakly, and go when memory is needed";
    }
    String bound = StatedBounds.describe(heap, pile, members);
    boolean filledTheHeap = heap.dump.outOfMemory() != null && pile.bytes >= FILLING * heap.bytes();
    return bound == null || filledTheHeap ? null : "it grew, but is bounded: " + bound;
  }

  private static @Nullable String byMembers(
      PiledClass members, long gained, SearchedDump heap, SearchedDump earlierHeap) {
    long more = members.now() - members.before();
    if (more < FEWEST_NEW_MEMBERS) {
      return members.arrays()
          ? "it has more room, but no more of it is in use"
          : "it is larger, but has hardly more objects";
    }
    if (members.before() == 0
        && more < FEWEST_IN_NEW_HOLDER
        && gained < MARKED_OF_HEAP * heap.bytes()) {
      return "it had none in the earlier dump, and has few enough to have been set up once";
    }
    Tally now = heap.liveNamed(members.className());
    Tally before = earlierHeap.liveNamed(members.className());
    boolean reallyNew =
        members.arrays()
            ? now.bytes - before.bytes >= REALLY_NEW * gained
            : now.count - before.count >= REALLY_NEW * more;
    return reallyNew ? null : "it has more of them, but the heap as a whole has not: they moved";
  }
}
