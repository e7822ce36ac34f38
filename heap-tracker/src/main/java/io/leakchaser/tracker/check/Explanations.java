package io.leakchaser.tracker.check;

import io.leakchaser.tracker.analysis.Group;
import io.leakchaser.tracker.live.Asserted;
import io.leakchaser.tracker.live.Tracked;
import io.leakchaser.tracker.paths.StableNames;
import io.leakchaser.tracker.report.Finding;
import org.jspecify.annotations.Nullable;

/** A sentence for each sort of finding that a path alone does not explain. */
final class Explanations {
  private Explanations() {}

  static @Nullable String of(Group group, Tracked example) {
    if (example instanceof Asserted assertion) {
      return switch (assertion.form()) {
        case DIES -> "It was asserted to die, and is still alive.";
        case DIES_BEFORE ->
            "It was asserted to die before a " + other(assertion) + ", which has died.";
        case DIES_BEFORE_ALLOC ->
            "It was asserted to die before the next "
                + other(assertion)
                + " is created, and one has been.";
      };
    }
    return switch (group.nature()) {
      case PLAIN, JDK_CACHE -> null;
      case CLEARED ->
          "The objects that these weak entries referred to are gone, but the entries are never dropped.";
      case UNFREED ->
          group.kind().equals(Finding.ESCAPE)
              ? "This outlives its transaction, and the collector will not release it."
              : "They pile up, and the collector will not release them.";
      case ARRAY ->
          "No new object piles up, but this one is replaced by a longer one again and again.";
      case THREADS ->
          "Threads that "
              + FrameStrings.origin(example.stack())
              + " creates are still running, and keep all that they refer to. End them, or shut down their executor.";
      case THREAD_LOCAL ->
          "A thread keeps a thread-local's value until remove() is called or the key dies, and a"
              + " value that refers to its own key keeps that alive.";
      case LOADERS ->
          "Class loaders stay alive, each with its classes and their statics. One reference to"
              + " an instance of one of its classes keeps a loader.";
      case CLASSES ->
          "Classes are generated into a loader that stays alive, and can only be unloaded with it."
              + " Reuse them, or give each a loader of its own.";
    };
  }

  private static String other(Asserted assertion) {
    return StableNames.stable(assertion.otherClass());
  }
}
