package io.leakchaser.tracker.live;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One allocating instruction or, for the JVM's samples, the frames from that to the first outside
 * the JDK. Threads update it without synchronisation, since a lost update only moves a sample.
 */
public final class Site {
  /** Threads and classes are few and costly, so the first ones of each site are all tracked. */
  static final int MOST_SPARED = 2_000;

  final int key;

  /** Allocations left until the next sample. */
  int countdown;

  /** The mean of the countdown that is running. */
  int stride = 1;

  /**
   * The site's heat: how many objects it has made lately. The higher it is, the fewer of them hooks
   * sample.
   */
  long heat;

  /** About how many objects it has made, in all. */
  double births;

  /** The sums of its records' weights and of their squares, since the first transaction began. */
  private double weights;

  private double squares;

  /** The weight to which thinning has raised its records. */
  float lightest = 1;

  /** With sampling off: how many objects one record stands for since the memory limit was met. */
  int thinnedTo = 1;

  int samples;

  /** Whether the next object that is tracked here gets a stack. */
  boolean owesStack;

  float firstWork = -1;

  int longestArray;
  @Nullable GrowingArray @Nullable [] growing;

  /** Whether the site stands for several, because the table is full. */
  final boolean shared;

  /** The site itself as a stack frame, once a stack has been read here. */
  volatile @Nullable String frame;

  Site(int key, boolean shared) {
    this.key = key;
    this.shared = shared;
  }

  /**
   * Starts the next countdown. The site gets {@code quota} samples each time that its heat grows by
   * a factor of e.
   */
  void restart(ThreadState thread, int quota) {
    stride = (int) Math.min(1 << 24, 1 + heat / quota);
    // A random length, since a fixed one could keep step with a loop of the program.
    countdown = 1 + thread.nextInt(2 * stride - 1);
  }

  boolean isSparing(Object object) {
    return (object instanceof Thread || object instanceof Class) && samples < MOST_SPARED;
  }

  Tracked record(Object object, @Nullable Owner owner, float weight, Clock clock) {
    if (firstWork < 0) {
      firstWork = clock.work();
    }
    Tracked record = new Tracked(object, this, owner, weight, clock);
    births += weight;
    weigh(weight);
    return record;
  }

  void weigh(float weight) {
    weights += weight;
    squares += (double) weight * weight;
  }

  public int key() {
    return key;
  }

  /** The weight of the record that stands for a typical object of the site. */
  public float typicalWeight() {
    return (float) Math.max(lightest, squares / Math.max(1, weights));
  }

  void forgetWeights() {
    weights = 0;
    squares = 0;
    lightest = 1;
    thinnedTo = 1;
  }

  /** The work done when the site first allocated. */
  public float firstWork() {
    return firstWork;
  }

  /** All that is known of the stack of an object that has none of its own. */
  public List<String> asStack() {
    String known = frame;
    return known == null || shared ? List.of() : List.of(known);
  }
}
