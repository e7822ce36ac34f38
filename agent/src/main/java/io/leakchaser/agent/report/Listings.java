package io.leakchaser.agent.report;

import io.leakchaser.agent.report.Listing.Line;
import io.leakchaser.tracker.report.Report;
import io.leakchaser.tracker.report.StackFrame;
import io.leakchaser.tracker.report.Views;
import io.leakchaser.tracker.report.Views.Branch;
import io.leakchaser.tracker.report.Views.Sizes;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;

/** Words the views of a dump. A page has more of each than the text, and only JSON has all. */
final class Listings {
  /**
   * How much is shown. A branch with less than that share of its tree's bytes is cut off, unless it
   * is at the top.
   */
  enum Room {
    TEXT(20, 30, 0.01),
    PAGE(60, 400, 0);

    private final int threads;
    private final int classes;
    private final double leastShare;

    Room(int threads, int classes, double leastShare) {
      this.threads = threads;
      this.classes = classes;
      this.leastShare = leastShare;
    }
  }

  private static final int MOST_FRAMES = 200;

  private final Views views;
  private final Room room;
  private final long liveBytes;

  private Listings(Views views, Room room, long liveBytes) {
    this.views = views;
    this.room = room;
    this.liveBytes = liveBytes;
  }

  static List<Listing> of(Report report, Room room) {
    Views views = report.views();
    if (views == null || report.dumps().isEmpty()) {
      return List.of();
    }
    return new Listings(views, room, report.dumps().get(report.dumps().size() - 1).liveBytes())
        .all();
  }

  private List<Listing> all() {
    List<Listing> all = new ArrayList<>();
    for (Views.Instances instances : views.classes()) {
      if (instances.asked() != null) {
        all.add(holders(instances, "class-" + (all.size() + 1)));
      }
    }
    Stream.of(tree(), histogram(), threads(), loaders())
        .filter(listing -> !listing.lines().isEmpty())
        .forEach(all::add);
    if (!views.loaders().isEmpty()) {
      all.add(duplicates());
    }
    return all;
  }

  private Listing holders(Views.Instances instances, String anchor) {
    Sizes sizes = instances.now();
    String guess =
        instances.guessed()
            ? "the nearest to \"" + instances.asked() + "\", which is no class in the dump; "
            : "";
    String figures =
        sizes.count() == 0
            ? "it has no live instance"
            : Words.count(sizes.count(), "instance")
                + " retaining "
                + bytes(sizes.retainedBytes())
                + "; below each holder is what holds it";
    return new Listing(
        anchor,
        "Holders of " + instances.className(),
        guess + figures,
        List.of("objects", "own size"),
        branches(instances.holders(), sizes.bytes(), true));
  }

  private Listing tree() {
    return new Listing(
        "tree",
        "Dominator tree",
        "below each line is what would be freed with it",
        List.of("objects", "retained"),
        branches(views.tree(), liveBytes, true));
  }

  /** A branch with most of its level is open, so that one key press follows the bytes down. */
  private List<Line> branches(List<Branch> level, long whole, boolean withBytes) {
    long sum = level.stream().mapToLong(Branch::bytes).sum();
    List<Line> lines = new ArrayList<>();
    for (Branch branch : level) {
      String count = Words.number(branch.count());
      List<Branch> large =
          branch.branches().stream().filter(b -> b.bytes() >= room.leastShare * whole).toList();
      lines.add(
          new Line(
              branch.name() + (branch.field() == null ? "" : " in ." + branch.field()),
              withBytes ? List.of(count, bytes(branch.bytes())) : List.of(count),
              withBytes ? Words.width(branch.bytes(), whole) : null,
              2 * branch.bytes() > sum,
              branches(large, whole, withBytes)));
    }
    return lines;
  }

  private Listing histogram() {
    boolean compared = views.histogram().stream().anyMatch(line -> line.earlier() != null);
    return new Listing(
        "histogram",
        "Histogram",
        compared
            ? "the later dump's classes, by how much their own size has changed"
            : "the classes by their own size",
        compared
            ? List.of("objects", "own size", "retained", "+/- objects", "+/- own", "+/- retained")
            : List.of("objects", "own size", "retained"),
        first(room.classes, views.histogram(), this::sizes));
  }

  private Line sizes(Views.ClassSizes line) {
    Sizes now = line.now();
    Sizes earlier = line.earlier();
    List<String> cells = new ArrayList<>();
    cells.addAll(
        List.of(Words.number(now.count()), bytes(now.bytes()), bytes(now.retainedBytes())));
    if (earlier != null) {
      cells.add(signed(now.count() - earlier.count(), Words::number));
      cells.add(signed(now.bytes() - earlier.bytes(), Listings::bytes));
      cells.add(signed(now.retainedBytes() - earlier.retainedBytes(), Listings::bytes));
    }
    List<Line> holders =
        views.classes().stream()
            .filter(known -> known.asked() == null && known.className().equals(line.className()))
            .flatMap(known -> branches(known.holders(), liveBytes, true).stream())
            .toList();
    return new Line(line.className(), cells, Words.width(now.bytes(), liveBytes), false, holders);
  }

  private Listing threads() {
    return new Listing(
        "threads",
        "Threads",
        "those of one name and stack together; a frame retains what its return would free",
        List.of("retained"),
        first(room.threads, views.threads(), this::likeThreads));
  }

  private Line likeThreads(Views.Threads threads) {
    List<Line> lines = new ArrayList<>();
    if (threads.count() > 1) {
      for (Views.OneThread one : threads.largest()) {
        lines.add(Line.plain(quoted(one), bytes(one.bytes())));
      }
    }
    for (StackFrame frame : threads.frames().stream().limit(MOST_FRAMES).toList()) {
      String at = "at " + frame.at();
      lines.add(frame.bytes() == 0 ? Line.plain(at) : Line.plain(at, bytes(frame.bytes())));
      DeathWording.folded(frame).map(Line::plain).ifPresent(lines::add);
    }
    lines.addAll(rest(threads.frames().size() - MOST_FRAMES));
    String name = threads.largest().isEmpty() ? "" : quoted(threads.largest().get(0));
    return new Line(
        threads.count() > 1 ? Words.number(threads.count()) + " threads like " + name : name,
        List.of(bytes(threads.bytes())),
        Words.width(threads.bytes(), liveBytes),
        false,
        lines);
  }

  private static String quoted(Views.OneThread thread) {
    return "\"" + thread.name() + "\"";
  }

  private Listing loaders() {
    return new Listing(
        "loaders",
        "Class loaders",
        "below each kind is what pins it",
        List.of("loaders", "classes", "retained"),
        first(room.classes, views.loaders(), this::pinned));
  }

  private Line pinned(Views.Loaders kind) {
    Sizes sizes = kind.now();
    return new Line(
        kind.className(),
        List.of(
            Words.number(sizes.count()),
            Words.number(kind.classes()),
            sizes.bytes() == 0 ? "" : bytes(sizes.retainedBytes())),
        null,
        false,
        branches(kind.pins(), sizes.bytes(), false));
  }

  private Listing duplicates() {
    return new Listing(
        "duplicates",
        "Classes loaded twice",
        views.duplicates().isEmpty() ? "there is none" : "with the kinds of their loaders",
        List.of("copies"),
        first(
            room.classes,
            views.duplicates(),
            one ->
                Line.plain(
                    one.className() + " by " + String.join(", ", one.loaders()),
                    Words.number(one.copies()))));
  }

  private static <T> List<Line> first(int most, List<T> all, Function<T, Line> line) {
    return Stream.concat(all.stream().limit(most).map(line), rest(all.size() - most).stream())
        .toList();
  }

  private static List<Line> rest(int more) {
    return more <= 0
        ? List.of()
        : List.of(Line.plain("... " + Words.number(more) + " more; --format json has all"));
  }

  private static String signed(long change, Function<Long, String> words) {
    return change == 0 ? "0" : (change > 0 ? "+" : "-") + words.apply(Math.abs(change));
  }

  private static String bytes(long bytes) {
    return Words.bytes((double) bytes);
  }
}
