package io.leakchaser.tracker.live;

import java.lang.ref.WeakReference;
import org.jspecify.annotations.Nullable;

/** One transaction that owns tracked objects. It refers weakly to its identifier. */
public final class Owner extends WeakReference<@Nullable Object> {
  private final TransactionType type;
  private final long ordinal;
  private final boolean identified;
  private final int thread;
  volatile boolean ended;

  Owner(TransactionType type, @Nullable Object identifier, int thread) {
    super(identifier);
    this.type = type;
    this.thread = thread;
    ordinal = type.count();
    identified = identifier != null;
  }

  public TransactionType type() {
    return type;
  }

  /** How many of its type had ended before it. */
  public long ordinal() {
    return ordinal;
  }

  public boolean hasEnded() {
    return ended;
  }

  public boolean hasIdentifier() {
    return identified;
  }

  boolean isOn(ThreadState state) {
    return thread == state.stripe;
  }

  boolean isLike(Frame frame) {
    return type == frame.type && isOn(frame.thread);
  }
}
