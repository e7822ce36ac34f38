package io.leakchaser.tracker.regions;

import java.lang.ref.WeakReference;
import org.jspecify.annotations.Nullable;

/** One transaction that owns tracked objects. It refers weakly to its identifier. */
public final class Owner extends WeakReference<@Nullable Object> {
  private final TransactionType type;

  private final int thread;
  volatile boolean ended;

  Owner(TransactionType type, @Nullable Object identifier, int thread) {
    super(identifier);
    this.type = type;
    this.thread = thread;
  }

  public TransactionType type() {
    return type;
  }

  public boolean hasEnded() {
    return ended;
  }

  boolean isOn(ThreadState state) {
    return thread == state.stripe;
  }
}
