package io.leakchaser.tracker.explain;

import io.leakchaser.tracker.graph.StableNames;
import io.leakchaser.tracker.paths.FrameStrings;
import io.leakchaser.tracker.track.Asserted;
import io.leakchaser.tracker.verdict.Evidence;
import org.jspecify.annotations.Nullable;

/** A sentence for each sort of finding that a path alone does not explain. */
public final class Explanations {
  private Explanations() {}

  public static @Nullable String of(Sighting sighting) {
    Asserted assertion = sighting.assertion();
    if (assertion != null) {
      String other = StableNames.stable(assertion.otherClass());
      return switch (assertion.form()) {
        case DIES -> "It was asserted to die, and is still alive.";
        case DIES_BEFORE -> "It was asserted to die before a " + other + ", which has died.";
        case DIES_BEFORE_ALLOC ->
            "It was asserted to die before the next " + other + " is created, and one has been.";
      };
    }
    return switch (sighting.pile().nature()) {
      case PLAIN, JDK_CACHE -> null;
      case CLEARED ->
          "The objects that these weak entries referred to are gone, but the entries are never dropped.";
      case FINALIZING ->
          "They are dead, but wait for their finalize() method, and the one thread that runs it cannot keep up. Close them yourself, and remove that method.";
      case UNFREED ->
          sighting.claim() == Evidence.Claim.ESCAPE
              ? "This outlives its transaction, and the collector will not release it."
              : "They pile up, and the collector will not release them.";
      case ARRAY ->
          sighting.claim() == Evidence.Claim.SIZE
              ? null
              : "No new object piles up, but this one is replaced by a longer one again and again.";
      case THREADS ->
          whichThreads(sighting)
              + " are still running, and keep all that they refer to. End them, or shut down their executor.";
      case THREAD_LOCAL ->
          "A thread keeps a thread-local's value until remove() is called or the key dies, and a"
              + " value that refers to its own key keeps that alive.";
      case LOADERS ->
          "Class loaders ("
              + sighting.pile().place().detail().loaderClass()
              + ") stay alive, each with its classes and their statics. One reference to"
              + " an instance of one of its classes keeps a loader.";
      case CLASSES ->
          "Classes are generated into a loader that stays alive, and can only be unloaded with it."
              + " Reuse them, or give each a loader of its own.";
    };
  }

  private static String whichThreads(Sighting sighting) {
    if (!sighting.stack().isEmpty()) {
      return "Threads that " + FrameStrings.origin(sighting.stack()) + " creates";
    }
    return sighting.pile().place().path().stream()
        .filter(step -> step.via().equals("thread"))
        .map(step -> "Threads named like \"" + step.name() + "\"")
        .findFirst()
        .orElse("These threads");
  }
}
