package io.leakchaser.tracker.live;

import org.jspecify.annotations.Nullable;

/** One open region of a thread, and the token that closes it. */
final class Frame {
  final ThreadState thread;
  final @Nullable Frame outer;
  final int outerLinkage;
  final int depth;

  /** Null for a share. */
  final @Nullable TransactionType type;

  /** The frame that owns what is created here: this one or, in a recursion, an outer one. */
  final Frame owning;

  final boolean shared;
  final boolean counted;

  @Nullable Object identifier;
  @Nullable Owner owner;

  // Not volatile, to keep regions cheap. Only misuse writes it from another thread.
  boolean closed;

  Frame(
      ThreadState thread,
      @Nullable TransactionType type,
      @Nullable Object identifier,
      @Nullable Frame owning,
      boolean counted) {
    this.thread = thread;
    this.type = type;
    this.identifier = identifier;
    this.owning = owning == null ? this : owning;
    this.counted = counted;
    outer = thread.top();
    outerLinkage = thread.linkage;
    depth = outer == null ? 0 : outer.depth + 1;
    shared = type == null || (outer != null && outer.shared);
  }

  /** Made on demand, as most transactions have no tracked object. */
  @Nullable Owner owner() {
    if (owning.owner == null && type != null && !owning.closed) {
      owning.owner = new Owner(type, owning.identifier, thread.stripe);
    }
    return owning.owner;
  }
}
