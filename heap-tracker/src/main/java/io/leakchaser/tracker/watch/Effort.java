package io.leakchaser.tracker.watch;

/** How many objects a walk copies before it takes only a sample of large structures. */
public enum Effort {
  /** Enough for something that fills the heap, when time may be short. */
  GLANCE(1 << 15),
  QUICK(1 << 18),
  THOROUGH(Integer.MAX_VALUE);

  public final int objects;

  Effort(int objects) {
    this.objects = objects;
  }
}
