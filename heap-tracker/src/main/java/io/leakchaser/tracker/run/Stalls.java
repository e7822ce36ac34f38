package io.leakchaser.tracker.run;

import java.time.Duration;
import java.util.Arrays;

/**
 * Keeps all that the agent makes the application wait for within a limit in any second. Any thread
 * may use it. It takes no lock, and a lost update only forgets a stall that another thread shared.
 */
public final class Stalls {
  public static final long SECOND = 1_000_000_000;
  private static final int KEPT = 64;

  /** A thread that waits needs the processor again before it can go on. */
  private static final double MARGIN = 0.9;

  private final long most;
  private final long[] starts = new long[KEPT];
  private final long[] ends = new long[KEPT];
  private int latest;
  private volatile double slowdown = 2;

  public Stalls(Duration mostInASecond) {
    most = (long) (MARGIN * mostInASecond.toNanos());
    Arrays.fill(starts, System.nanoTime() - 2 * SECOND);
    System.arraycopy(starts, 0, ends, 0, KEPT);
  }

  /** How long a stall that begins now may last, in nanoseconds. */
  public long allowed() {
    long now = System.nanoTime();
    long stalled = 0;
    for (int i = 0; i < KEPT; i++) {
      stalled += Math.max(0, Math.min(ends[i] - starts[i], ends[i] - (now - SECOND)));
    }
    // With no room to note another, there can be none.
    return ends[(latest + 1) % KEPT] - (now - SECOND) > 0 ? 0 : Math.max(0, most - stalled);
  }

  /** How long so much processor time takes, as busy as the machine has lately been. */
  public long onThisMachine(long processorNanos) {
    return (long) (slowdown * processorNanos);
  }

  /** A thread of the agent has needed so long for so much processor time. */
  public void worked(long nanos, long processorNanos) {
    slowdown = (slowdown + Math.max(1, nanos / (double) Math.max(1, processorNanos))) / 2;
  }

  /** Notes a stall that has just ended. One that overlaps the last only lengthens that. */
  public void ended(long nanos) {
    long now = System.nanoTime();
    int last = latest;
    if (ends[last] - (now - nanos) >= 0) {
      starts[last] = now - Math.max(nanos, now - starts[last]);
      ends[last] = now;
    } else if (nanos > 0) {
      int next = (last + 1) % KEPT;
      starts[next] = now - nanos;
      ends[next] = now;
      latest = next;
    }
  }
}
