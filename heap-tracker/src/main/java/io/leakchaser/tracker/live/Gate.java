package io.leakchaser.tracker.live;

/** Decides whether the hooks report allocations. */
public final class Gate {
  /** The flag that the hooks read. */
  public interface Switch {
    void set(boolean armed);
  }

  private final Switch hooks;
  private volatile boolean everything;
  private boolean shut;

  // Read in the hooks without synchronisation; a stale value misjudges a few samples at most.
  boolean armed;

  /** How many allocations each one that is heard stands for. */
  float weight = 1;

  Gate(Switch hooks) {
    this.hooks = hooks;
  }

  /** Whether something that must not be sampled has been asked for. It never turns false again. */
  public boolean hearsEverything() {
    return everything;
  }

  void hearEverything() {
    if (!everything) {
      synchronized (this) {
        set(true);
        weight = 1;
        everything = true;
      }
    }
  }

  public synchronized void open(float weight) {
    this.weight = everything ? 1 : weight;
    set(true);
  }

  synchronized void rest() {
    set(everything);
  }

  public synchronized void shutForGood() {
    shut = true;
    set(false);
  }

  private void set(boolean wanted) {
    armed = wanted && !shut;
    hooks.set(armed);
  }
}
