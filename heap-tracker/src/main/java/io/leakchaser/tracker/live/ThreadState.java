package io.leakchaser.tracker.live;

import org.jspecify.annotations.Nullable;

/**
 * What the tracker knows about one thread. Only that thread touches it, also from the native
 * library.
 */
public final class ThreadState {
  /** Whether the thread is inside our own code, whose allocations are not the application's. */
  boolean busy;

  /** How deep the thread is in class loading or linking, within its innermost region. */
  int linkage;

  @Nullable String nextTransactionName;
  @Nullable TransactionType lastType;
  @Nullable Tracked lastTracked;

  private @Nullable Frame top;
  private long random = System.nanoTime() * 0x9E3779B97F4A7C15L | 1;
  final int stripe = nextInt(Integer.MAX_VALUE);

  /** Returns false if the thread was already inside our code. */
  public boolean enter() {
    boolean entered = !busy;
    busy = true;
    return entered;
  }

  public void exit() {
    busy = false;
  }

  /** The innermost region that is still open. */
  @Nullable Frame top() {
    Frame frame = top;
    while (frame != null && frame.closed) {
      linkage = frame.outerLinkage;
      frame = frame.outer;
      top = frame;
    }
    return frame;
  }

  /** Whether every object that the thread creates now gets a record. If not, they are sampled. */
  boolean tracksEveryObject() {
    Frame frame = top();
    return frame != null && frame.tracksEveryObject;
  }

  boolean isInCheck() {
    Frame frame = top();
    return frame != null && frame.isCheck();
  }

  boolean isInShare() {
    Frame frame = top();
    return frame != null && frame.shared;
  }

  void push(Frame frame) {
    top = frame;
    linkage = 0;
  }

  void seed(long seed) {
    random = seed * 0x9E3779B97F4A7C15L | 1;
  }

  /** A xorshift of our own, so that the application's generators give what they would have. */
  int nextInt(int bound) {
    random ^= random << 13;
    random ^= random >>> 7;
    random ^= random << 17;
    return (int) (((random >>> 32) * bound) >>> 32);
  }
}
