package io.leakchaser.tracker.check;

import io.leakchaser.tracker.analysis.Group;
import io.leakchaser.tracker.analysis.TestRunners;
import io.leakchaser.tracker.report.Finding;
import io.leakchaser.tracker.verdict.Evidence;
import io.leakchaser.tracker.verdict.Moment;
import io.leakchaser.tracker.verdict.Verdict;
import io.leakchaser.tracker.watch.HeapLevel;
import io.leakchaser.tracker.watch.Watch;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Gathers the evidence on a watched holder, has the rules decide, and writes the result down. */
final class Judge {
  private static final Set<Group.Nature> WITH_NATIVE_RESOURCES =
      Set.of(
          Group.Nature.THREADS, Group.Nature.CLASSES, Group.Nature.LOADERS, Group.Nature.UNFREED);

  private final CheckOptions options;
  private final HeapLevel heap;
  private final UseWatch useWatch;
  private final IgnoreList ignores;
  private final DeclaredBounds bounds;
  private final OwnCode ownCode;
  private volatile String exitingThread = "main";

  Judge(CheckOptions options, HeapLevel heap, UseWatch useWatch, IgnoreList ignores, Heap jvm) {
    this.options = options;
    this.heap = heap;
    this.useWatch = useWatch;
    this.ignores = ignores;
    bounds = new DeclaredBounds(jvm);
    ownCode = new OwnCode(jvm);
  }

  void exitsOn(String thread) {
    exitingThread = thread;
  }

  /** Changes nothing. */
  boolean isFinding(Watch watch, Evidence.Occasion occasion, Moment now) {
    return Verdict.of(evidence(watch, occasion, now, usage(watch))).isFinding();
  }

  /** A finding or a note, which the watch then remembers. */
  Finding pronounce(Watch watch, Evidence.Occasion occasion, Moment now) {
    UseWatch.Usage usage = usage(watch);
    Evidence evidence = evidence(watch, occasion, now, usage);
    Verdict verdict = Verdict.of(evidence);
    watch.judged(verdict.isFinding() && watch.sighting().group().isGrowth());
    return new FindingWriter(watch, evidence, verdict).write(usage, ownCode);
  }

  private UseWatch.Usage usage(Watch watch) {
    return useWatch.usage(watch.sighting().members());
  }

  private Evidence evidence(
      Watch watch, Evidence.Occasion occasion, Moment now, UseWatch.Usage usage) {
    Group group = watch.sighting().group();
    String holder = group.place().holder();
    return new Evidence(
        new Evidence.Holder(
            claim(group),
            watch.count(),
            watch.bytes(),
            WITH_NATIVE_RESOURCES.contains(group.nature()) || group.offHeap() != null,
            bounds.of(watch),
            anchorage(group.place().localOf()),
            holder != null
                && !group.kind().equals(Finding.ASSERTION)
                && TestRunners.declare(holder),
            ignores.match(watch.sighting().id(), group.place()),
            usage.name()),
        watch.growth(),
        new Evidence.Circumstances(
            occasion, now, options.patience(), options.strict(), heap.max(), heap.history()));
  }

  private static Evidence.Claim claim(Group group) {
    if (group.isGrowth()) {
      return group.nature() == Group.Nature.UNFREED
          ? Evidence.Claim.UNFREED_GROWTH
          : Evidence.Claim.GROWTH;
    }
    return group.nature() == Group.Nature.JDK_CACHE
        ? Evidence.Claim.JDK_CACHE
        : Evidence.Claim.VIOLATION;
  }

  private Evidence.Anchorage anchorage(@Nullable String thread) {
    if (thread == null) {
      return Evidence.Anchorage.LASTING;
    }
    return thread.equals("main") || thread.equals(exitingThread)
        ? Evidence.Anchorage.MAIN_METHOD
        : Evidence.Anchorage.METHOD;
  }
}
