package io.leakchaser.tracker.views;

import io.leakchaser.tracker.hprof.HeapDump;
import io.leakchaser.tracker.paths.SearchedHeap;
import io.leakchaser.tracker.report.Views;
import io.leakchaser.tracker.report.Views.Branch;
import io.leakchaser.tracker.report.Views.ClassSizes;
import io.leakchaser.tracker.report.Views.Instances;
import io.leakchaser.tracker.views.Questions.Topic;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Gives the views of one dump. */
public final class Answers {
  private static final int LARGEST_CLASSES = 20;

  private final Retention retention;
  private final Histogram histogram;

  /** Does most of the work. */
  public Answers(HeapDump dump, SearchedHeap heap) {
    retention = new Retention(dump, heap, heap::bytesOf);
    histogram = new Histogram(retention);
  }

  public Views to(Questions asked, @Nullable Answers earlier) throws IOException {
    List<ClassSizes> lines = histogram.lines(earlier == null ? null : earlier.histogram);
    ClassSearch search = new ClassSearch(retention.dump.classes(), histogram, asked.nearest());
    List<ClassSearch.Match> matches =
        asked.classes().stream().flatMap(name -> search.find(name).stream()).toList();
    List<String> largest =
        lines.stream()
            .limit(asked.has(Topic.LARGEST_CLASSES) ? LARGEST_CLASSES : 0)
            .map(ClassSizes::className)
            .toList();
    LoaderGroups loaded = new LoaderGroups(retention.heap, histogram);

    List<String> held = new ArrayList<>(largest);
    matches.forEach(match -> held.add(match.className()));
    held.addAll(asked.has(Topic.LOADERS) ? loaded.kinds() : List.of());
    Map<String, List<Branch>> holders = MergedPaths.of(retention, held);

    List<Instances> classes = new ArrayList<>();
    matches.forEach(m -> classes.add(instances(m.asked(), m.guessed(), m.className(), holders)));
    largest.forEach(name -> classes.add(instances(null, false, name, holders)));
    return new Views(
        asked.has(Topic.THREADS) ? LikeThreads.of(retention) : List.of(),
        asked.has(Topic.HISTOGRAM) ? lines : List.of(),
        classes,
        asked.has(Topic.TREE) ? new UpperLevels(retention).branches() : List.of(),
        asked.has(Topic.LOADERS) ? loaded.loaders(holders) : List.of(),
        asked.has(Topic.LOADERS) ? loaded.duplicates() : List.of());
  }

  private Instances instances(
      @Nullable String asked, boolean guessed, String name, Map<String, List<Branch>> holders) {
    return new Instances(
        asked, guessed, name, histogram.of(name), holders.getOrDefault(name, List.of()));
  }
}
