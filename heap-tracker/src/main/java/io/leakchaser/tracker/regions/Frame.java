package io.leakchaser.tracker.regions;

import org.jspecify.annotations.Nullable;

/** One open region of a thread, and the token that closes it. The native library reads it too. */
public final class Frame {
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

  /** Null for a share. */
  final @Nullable Owner owner;

  /**
   * The one decision between tracking every object that is created here and sampling them. The
   * hooks, the native library and off-heap tracking all read it.
   */
  final boolean tracksEveryObject;

  /** Of a share: how many transactions have begun right inside it. */
  int transactions;

  /** An annotation opened it, so it is open only while its method runs. */
  boolean spansItsMethod;

  // Not volatile, to keep regions cheap. Only misuse writes it from another thread.
  boolean closed;

  Frame(
      ThreadState thread,
      @Nullable TransactionType type,
      @Nullable Object identifier,
      @Nullable Frame owning,
      boolean counted,
      boolean sampling) {
    this.thread = thread;
    this.type = type;
    this.identifier = identifier;
    this.owning = owning == null ? this : owning;
    this.counted = counted;
    outer = thread.top();
    outerLinkage = thread.linkage;
    depth = outer == null ? 0 : outer.depth + 1;
    shared = type == null || (outer != null && outer.shared);
    tracksEveryObject = type != null && !shared && (type.isCheck() || !sampling);
    if (owning != null) {
      owner = owning.owner;
    } else {
      owner = type == null ? null : new Owner(type, identifier, thread.stripe);
    }
  }

  public boolean isCheck() {
    return type != null && type.isCheck();
  }

  public @Nullable Owner owner() {
    return owner;
  }

  public boolean isShared() {
    return shared;
  }

  public boolean tracksEveryObject() {
    return tracksEveryObject;
  }
}
