package io.leakchaser.tracker.analysis;

import io.leakchaser.tracker.verdict.Moment;
import io.leakchaser.tracker.verdict.Survivor;
import java.util.List;

/**
 * A suspect that the snapshot shows to be alive.
 *
 * @param number its position among the suspects
 */
record Alive(int number, Suspect suspect, int object, boolean pastDeadline, Survivor survivor) {
  static long occasions(List<Alive> some) {
    return some.stream().mapToDouble(Alive::occasion).distinct().count();
  }

  Moment birth() {
    return suspect.birth();
  }

  /** Equal for the objects of one transaction. */
  double occasion() {
    return suspect.type() == Survivor.UNOWNED ? -birth().work() : birth().transactions();
  }
}
