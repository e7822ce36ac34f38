package io.leakchaser.tracker.check;

import io.leakchaser.tracker.analysis.Group;
import io.leakchaser.tracker.analysis.Marker;
import io.leakchaser.tracker.analysis.Question;
import io.leakchaser.tracker.analysis.Suspect;
import io.leakchaser.tracker.report.Warning;
import io.leakchaser.tracker.walk.LiveHeap;
import java.util.List;
import java.util.Set;

/** What a check needs from the JVM. */
public interface Heap {
  /** Collects the whole heap, and returns whether that was verified to have happened. */
  boolean collect();

  /** Takes a snapshot in which the marker is reachable, and analyses it. */
  List<Group> analyse(Question question, List<Suspect> suspects, Marker marker) throws NoSnapshot;

  LiveHeap live();

  Class<?>[] loadedClasses();

  /** The names of the loaded classes that are a Map or a Collection. */
  Set<String> collectionClasses();

  long shallowSize(Object object);

  /** Writes a line of the log that debug=true turns on. */
  void debug(String message);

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
