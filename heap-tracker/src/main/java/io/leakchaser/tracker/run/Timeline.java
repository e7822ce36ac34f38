package io.leakchaser.tracker.run;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/** When a walk copied each object. A young program can do most of its work during one walk. */
public final class Timeline {
  /** Moments that are closer than this factor of the run so far count as one. */
  private static final double DISTINCT = 1.01;

  private final List<Moment> moments = new ArrayList<>();
  private final List<Integer> firstObjects = new ArrayList<>();

  /** Until it hears of another, all objects were read at this moment. */
  public Timeline(Moment start) {
    moments.add(start);
    firstObjects.add(0);
  }

  /** What was counted beside the heap, before any object, was read after this moment. */
  public void beganAt(Moment earlier) {
    moments.add(0, earlier);
    firstObjects.set(0, 1);
    firstObjects.add(0, -1);
  }

  /** Objects from this number on are read at or after this moment. */
  public void reach(int object, Moment now) {
    Moment last = moments.get(moments.size() - 1);
    if (now.work() > DISTINCT * last.work()
        || now.transactions() > DISTINCT * last.transactions()) {
      moments.add(now);
      firstObjects.add(object);
    }
  }

  public Moment at(int object) {
    int found = Collections.binarySearch(firstObjects, object);
    return moments.get(found >= 0 ? found : -found - 2);
  }

  /** The object had been read by then. */
  public Moment after(int object) {
    int found = Collections.binarySearch(firstObjects, object);
    return moments.get(Math.min(moments.size() - 1, found >= 0 ? found : -found - 1));
  }

  public Moment middle() {
    return moments.get(0).halfwayTo(moments.get(moments.size() - 1));
  }
}
