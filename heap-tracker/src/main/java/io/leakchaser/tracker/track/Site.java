package io.leakchaser.tracker.track;

import io.leakchaser.tracker.regions.ThreadState;
import io.leakchaser.tracker.regions.ThreadStates;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One allocating instruction or, for the JVM's samples, the frames from that to the first outside
 * the JDK. Threads update it without synchronisation, since a lost update only moves a sample.
 */
public final class Site {
  final int key;

  /** Allocations left until the next sample. */
  int countdown;

  /** The mean of the countdown that is running. */
  int stride = 1;

  /** How many objects it has made lately. The higher that is, the fewer of them hooks sample. */
  long heat;

  /** With sampling off: how many objects one record stands for since the memory limit was met. */
  int thinnedTo = 1;

  int samples;

  /** Whether the next object that is tracked here gets a stack. */
  boolean owesStack;

  /** The identity hash of the message of its last assertion. */
  int lastMessage;

  /** Whether the site stands for several, because the table is full. */
  final boolean shared;

  /** The site itself as a stack frame, once a stack has been read here. */
  volatile @Nullable String frame;

  Site(int key, boolean shared) {
    this.key = key;
    this.shared = shared;
  }

  /**
   * Counts an allocation, and returns how many it stands for if it is to be sampled, or else 0. The
   * site gets {@code quota} samples each time that its heat grows by a factor of e.
   */
  public int draw(ThreadStates threads, int quota) {
    if (--countdown > 0) {
      return 0;
    }
    int weight = stride;
    heat += stride;
    restart(threads.get(), quota);
    return weight;
  }

  void restart(ThreadState thread, int quota) {
    stride = (int) Math.min(1 << 24, 1 + heat / quota);
    // A random length, since a fixed one could keep step with a loop of the program.
    countdown = 1 + thread.nextInt(2 * stride - 1);
  }

  public int key() {
    return key;
  }

  /** All that is known of the stack of an object that has none of its own. */
  public List<String> asStack() {
    String known = frame;
    return known == null || shared ? List.of() : List.of(known);
  }
}
