package io.leakchaser.tracker.dumps;

import io.leakchaser.tracker.code.DumpCode;
import io.leakchaser.tracker.hprof.Background;
import io.leakchaser.tracker.hprof.FileKind;
import io.leakchaser.tracker.hprof.HeapDump;
import io.leakchaser.tracker.hprof.NoObjectsException;
import io.leakchaser.tracker.report.Dump;
import io.leakchaser.tracker.report.Finding;
import io.leakchaser.tracker.report.Report;
import io.leakchaser.tracker.run.Warning;
import io.leakchaser.tracker.views.Answers;
import io.leakchaser.tracker.views.Questions;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** From the files of one or two heap dumps to a report. */
public final class DumpAnalysis {
  private static final String TRUNCATED = "dump-truncated";

  private final Path scratchFolder;
  private final Questions questions;
  private final DumpCode.@Nullable Source code;
  private final Consumer<String> progress;

  /** {@code progress} hears of each step as it begins, from any thread. */
  public DumpAnalysis(
      Path scratchFolder,
      Questions questions,
      DumpCode.@Nullable Source code,
      Consumer<String> progress) {
    this.code = code;
    this.scratchFolder = scratchFolder;
    this.questions = questions;
    this.progress = progress;
  }

  /** The largest holders of one dump. */
  public Report of(Path file) throws IOException {
    try (HeapDump dump = open(file, 1)) {
      return bySize(search(file, dump), new ArrayList<>());
    } catch (NoObjectsException e) {
      return unreadable(e);
    } catch (UncheckedIOException e) {
      throw e.getCause();
    }
  }

  /** The holders that grew between two dumps, which may be given in either order. */
  public Report of(Path one, Path other) throws IOException {
    Background<DumpCensus> background = new Background<>(() -> search(other, open(other, 2)));
    try (HeapDump first = open(one, 2)) {
      DumpCensus a = search(one, first);
      DumpCensus b = background.join();
      try (HeapDump second = b.dump()) {
        return second.time().isBefore(first.time()) ? compare(b, a) : compare(a, b);
      }
    } catch (NoObjectsException e) {
      return unreadable(e);
    } catch (UncheckedIOException e) {
      throw e.getCause();
    }
  }

  private Report compare(DumpCensus earlier, DumpCensus later) throws IOException {
    List<Warning> warnings = new ArrayList<>();
    if (earlier.dump().truncation() != null) {
      // Whatever is missing from the earlier dump would pass for growth.
      warnings.add(
          new Warning(
              TRUNCATED,
              earlier.dump().truncation()
                  + ", so growth can't be measured. These are the later dump's largest holders."));
      return bySize(later, warnings);
    }
    String before = DumpedJvm.origin(earlier.dump()).program();
    String now = DumpedJvm.origin(later.dump()).program();
    if (before != null && now != null && !before.equals(now)) {
      warnings.add(
          new Warning(
              "different-programs",
              "The dumps are of different programs, "
                  + before
                  + " and "
                  + now
                  + ", so what differs need not have grown."));
    }
    if (earlier.dump().time().equals(later.dump().time())) {
      warnings.add(
          new Warning(
              "same-dump",
              "Both dumps were taken at the same moment, so nothing could grow between them."));
    }
    progress.accept("computing retained sizes");
    List<Dump> dumps =
        List.of(
            earlier.summary(earlier.nameBeside(later)), later.summary(later.nameBeside(earlier)));
    Report report = report(later, dumps, DumpVerdicts.byGrowth(earlier, later, code), warnings);
    return withViews(report, later, questions.has(Questions.Topic.HISTOGRAM) ? earlier : null);
  }

  private Report bySize(DumpCensus heap, List<Warning> warnings) throws IOException {
    progress.accept("computing retained sizes");
    List<Dump> dumps = List.of(heap.summary(heap.nameBeside(heap)));
    Report report = report(heap, dumps, DumpVerdicts.bySize(heap, code), warnings);
    return Death.excuseTheBlameless(withViews(report, heap, null));
  }

  /** After a death of Metaspace, the loaders are the first question. */
  private Report withViews(Report report, DumpCensus latest, @Nullable DumpCensus earlier)
      throws IOException {
    Dump.OutOfMemory death = report.dumps().get(report.dumps().size() - 1).outOfMemory();
    boolean ofMetaspace = death != null && death.isOfMetaspace();
    Questions asked = ofMetaspace ? questions.with(Questions.Topic.LOADERS) : questions;
    if (asked.isEmpty()) {
      return report;
    }
    progress.accept("finding dominators");
    Background<Answers> before =
        earlier == null
            ? null
            : new Background<>(() -> new Answers(earlier.dump(), earlier.heap()));
    Answers answers = new Answers(latest.dump(), latest.heap());
    return report.withViews(answers.to(asked, before == null ? null : before.join()));
  }

  private HeapDump open(Path file, int dumps) throws IOException {
    if (FileKind.isDumpOrGzip(file)) {
      progress.accept("reading " + file);
    }
    // The other half of the heap is for classes, samples and sets of bits.
    return HeapDump.salvage(file, scratchFolder, Runtime.getRuntime().maxMemory() / 2 / dumps);
  }

  private DumpCensus search(Path file, HeapDump dump) throws IOException {
    progress.accept(String.format(Locale.ROOT, "finding paths to %,d objects", dump.size()));
    return DumpCensus.of(file, dump);
  }

  /** Each warning names something that could not be checked. */
  private static Report report(
      DumpCensus latest, List<Dump> dumps, List<Finding> all, List<Warning> warnings) {
    HeapDump last = latest.dump();
    if (last.truncation() != null) {
      warnings.add(
          new Warning(
              TRUNCATED,
              last.truncation()
                  + ". Objects and paths are missing, so holders may be larger than shown, or unseen."));
    }
    return new Report(
        Report.SCHEMA,
        warnings.isEmpty() ? Report.Status.COMPLETE : Report.Status.PARTIAL,
        List.of(),
        all.stream().filter(finding -> finding.reason() == null).toList(),
        all.stream().filter(finding -> finding.reason() != null).toList(),
        List.copyOf(warnings),
        DumpedJvm.origin(last),
        dumps);
  }

  private static Report unreadable(NoObjectsException e) {
    List<Warning> warnings = List.of(new Warning(TRUNCATED, e.getMessage() + "."));
    return new Report(
        Report.SCHEMA, Report.Status.PARTIAL, List.of(), List.of(), List.of(), warnings);
  }
}
