package io.leakchaser.tracker.verdict;

import java.util.List;

/**
 * One stretch in which other code did all the allocating, as when a first request loads half of the
 * JDK. It is cut out of the work clock, where it would look like a pause of the leak.
 */
record Interruption(float start, float length) {
  static final Interruption NONE = new Interruption(0, 0);

  /** How many times as long as any other wait between two births it must be. */
  private static final int STANDS_OUT = 5;

  static Interruption among(List<Survivor> survivors) {
    double[] births = survivors.stream().mapToDouble(s -> s.birth().work()).sorted().toArray();
    Interruption longest = NONE;
    double second = 0;
    // The first birth may be the container itself, long before anything is put into it.
    for (int i = 2; i < births.length; i++) {
      float wait = (float) (births[i] - births[i - 1]);
      second = Math.max(second, Math.min(wait, longest.length));
      longest = wait > longest.length ? new Interruption((float) births[i - 1], wait) : longest;
    }
    // A longer one parts two phases of the program.
    boolean isBrief =
        births.length > 0 && 2 * longest.length <= births[births.length - 1] - births[0];
    return isBrief && longest.length >= STANDS_OUT * second ? longest : NONE;
  }

  /** The work up to a moment, without the interruption. */
  float leftOutOf(float work) {
    return work - Math.max(0, Math.min(length, work - start));
  }
}
