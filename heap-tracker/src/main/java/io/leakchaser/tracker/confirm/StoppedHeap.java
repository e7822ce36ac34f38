package io.leakchaser.tracker.confirm;

import io.leakchaser.tracker.census.Piles;
import io.leakchaser.tracker.run.Warning;
import io.leakchaser.tracker.suspect.Marker;
import io.leakchaser.tracker.suspect.Suspect;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What an exact look needs from the JVM. The first two stop the application. */
public interface StoppedHeap {
  /** Collects the whole heap, and returns whether that was verified to have happened. */
  boolean collect();

  /** Takes a snapshot in which the marker is reachable, and has it read. */
  Snapshot.Answer read(Piles.@Nullable Wanted census, List<Suspect> suspects, Marker marker)
      throws NoSnapshot;

  long shallowSize(Object object);

  /** Why there is no answer. The code is a warning's. */
  final class NoSnapshot extends Exception {
    private static final long serialVersionUID = 1;
    private final String code;

    public NoSnapshot(String code, String message) {
      super(message);
      this.code = code;
    }

    Warning asWarning() {
      return new Warning(code, String.valueOf(getMessage()));
    }
  }
}
