package io.leakchaser.tracker.regions;

import java.lang.ref.Reference;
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
  private @Nullable Reference<Object> lastTracked;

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

  public boolean isBusy() {
    return busy;
  }

  /** A number of its own, which spreads threads over stripes. */
  public int stripe() {
    return stripe;
  }

  public boolean isInLinkage() {
    return linkage > 0;
  }

  public void enterLinkage() {
    linkage++;
  }

  public void exitLinkage() {
    linkage = Math.max(0, linkage - 1);
  }

  /** Some objects pass two hooks, such as a clone in each of its superclasses. */
  public boolean hasJustTracked(Object object) {
    return lastTracked != null && lastTracked.refersTo(object);
  }

  public void tracked(Reference<Object> record) {
    lastTracked = record;
  }

  /** The innermost region that is still open. */
  public @Nullable Frame top() {
    Frame frame = top;
    while (frame != null && frame.closed) {
      linkage = frame.outerLinkage;
      frame = frame.outer;
      top = frame;
    }
    return frame;
  }

  /** Whether every object that the thread creates now gets a record. If not, they are sampled. */
  public boolean tracksEveryObject() {
    Frame frame = top();
    return frame != null && frame.tracksEveryObject;
  }

  public boolean isInCheck() {
    Frame frame = top();
    return frame != null && frame.isCheck();
  }

  public boolean isInShare() {
    Frame frame = top();
    return frame != null && frame.shared;
  }

  void push(Frame frame) {
    top = frame;
    linkage = 0;
  }

  public void seed(long seed) {
    random = seed * 0x9E3779B97F4A7C15L | 1;
  }

  /** A xorshift of our own, so that the application's generators give what they would have. */
  public int nextInt(int bound) {
    random ^= random << 13;
    random ^= random >>> 7;
    random ^= random << 17;
    return (int) (((random >>> 32) * bound) >>> 32);
  }
}
