package io.leakchaser.tracker.dumps;

import io.leakchaser.tracker.paths.Holding;
import io.leakchaser.tracker.paths.PathSteps;
import io.leakchaser.tracker.report.Finding;
import io.leakchaser.tracker.report.FindingIds;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Writes down a measured pile as a finding or a note. */
final class FindingComposer {
  /** What the verdict on a pile adds to its measurements. Without a reason, it is a finding. */
  record Verdict(
      String kind,
      @Nullable String explanation,
      @Nullable String reason,
      Finding.@Nullable Rate rate,
      List<Finding.Point> growth) {}

  private final SearchedDump heap;
  private final RetainedSizes retained;
  private final PathSteps paths;

  FindingComposer(SearchedDump heap, RetainedSizes retained) {
    this.heap = heap;
    this.retained = retained;
    paths = new PathSteps(heap.tree, heap.roles);
  }

  /** {@code parts} are the merged piles whose holders are named besides the head's. */
  Finding describe(HolderPile head, List<HolderPile> parts, PiledClass members, Verdict verdict) {
    String holder = head.holding().holder();
    boolean growing = verdict.kind().equals(Finding.LEAK) && verdict.reason() == null;
    String explanation =
        Stream.of(verdict.explanation(), nature(head, members))
            .filter(Objects::nonNull)
            .collect(Collectors.joining(" "));
    return new Finding(
        idOf(head),
        verdict.kind(),
        members.className(),
        members.count(),
        retained.of(head),
        false,
        Finding.UNKNOWN,
        0,
        null,
        holder,
        parts.stream()
            .flatMap(part -> Stream.concat(Stream.of(part.holding()), part.coHolders.stream()))
            .map(Holding::holder)
            .filter(other -> !other.equals(holder))
            .distinct()
            .toList(),
        List.of(),
        paths.steps(head.holdingOf(members.example(), heap.tree), members.example(), growing),
        verdict.rate(),
        verdict.growth(),
        null,
        explanation.isEmpty() ? null : explanation,
        verdict.reason());
  }

  /** An accumulation has the id of the leak that it may be, so that one ignore covers both. */
  private static String idOf(HolderPile pile) {
    return FindingIds.of(
        pile.holding().form() == Holding.Form.THREAD
            ? List.of(Finding.LEAK, Holding.THREADS, pile.key)
            : List.of(Finding.LEAK, pile.holding().holder()));
  }

  private @Nullable String nature(HolderPile pile, PiledClass members) {
    long loaders =
        pile.contents.all.values().stream()
            .filter(tally -> heap.roles.isLoader(tally.first))
            .mapToLong(tally -> tally.count)
            .sum();
    if (!pile.isCrowd() && loaders > 1 && 2 * loaders >= members.count()) {
      return "Class loaders stay alive, each with its classes and their statics. One reference to"
          + " an instance of one of its classes keeps a loader.";
    }
    return switch (pile.holding().form()) {
      case THREAD ->
          "Threads named like \""
              + DumpedJvm.threadName(heap.dump, members.example())
              + "\" are still running, and keep all that they refer to. End them, or shut down"
              + " their executor.";
      case CLASSES ->
          "Classes are generated into a loader that stays alive, and can only be unloaded with it."
              + " Reuse them, or give each a loader of its own.";
      case THREAD_LOCAL ->
          "A thread keeps a thread-local's value until remove() is called or the key dies, and a"
              + " value that refers to its own key keeps that alive.";
      case FIELD, ROOT -> null;
    };
  }

  static String percent(long part, long whole) {
    double percent = 100.0 * part / Math.max(1, whole);
    return String.format(Locale.ROOT, percent < 9.95 ? "%.1f%%" : "%,.0f%%", percent);
  }
}
