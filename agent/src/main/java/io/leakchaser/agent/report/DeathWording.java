package io.leakchaser.agent.report;

import io.leakchaser.tracker.report.Dump;
import io.leakchaser.tracker.report.Report;
import io.leakchaser.tracker.report.StackFrame;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The error that caused a dump, in words.
 *
 * @param firstFrames the innermost, and the application's first few with the call above them
 */
record DeathWording(
    String title, @Nullable String explanation, List<String> firstFrames, List<String> allFrames) {
  private static final int OWN_FRAMES = 8;

  /** The latest dump's comes first. */
  static List<DeathWording> of(Report report) {
    List<DeathWording> deaths = new ArrayList<>();
    for (Dump dump : report.dumps()) {
      Dump.OutOfMemory error = dump.outOfMemory();
      if (error != null) {
        String where = report.dumps().size() > 1 ? " (" + dump.file() + ")" : "";
        List<StackFrame> frames =
            error.frames().isEmpty() ? StackFrame.fold(error.stack()) : error.frames();
        deaths.add(
            0,
            new DeathWording(
                title(error) + where,
                explanation(dump, error),
                firstFrames(frames, error.ownCode()),
                lines(frames)));
      }
    }
    return deaths;
  }

  private static String title(Dump.OutOfMemory error) {
    String thrown = "OutOfMemoryError in thread \"" + error.thread() + "\"";
    if (error.pool() == null) {
      return thrown;
    } else if (error.oversized()) {
      return thrown + ": one allocation was too large for the heap";
    }
    return thrown + (error.isOfMetaspace() ? ": Metaspace ran out" : ": the heap ran out");
  }

  private static @Nullable String explanation(Dump dump, Dump.OutOfMemory error) {
    Long limit = error.heapLimit();
    String used =
        limit == null
            ? "The dump does not tell the heap's maximum. "
            : Words.bytes((double) dump.liveBytes() + dump.otherBytes())
                + " of the heap's "
                + Words.bytes((double) limit)
                + " were in use. ";
    if (error.pool() == null) {
      return null;
    } else if (error.oversized()) {
      return used
          + "Look at the size that this code asks for. If the error said Metaspace, see --loaders.";
    } else if (error.isOfMetaspace()) {
      return used + "Classes fill Metaspace, so look at the class loaders below.";
    }
    return used + "This code made the last allocation, and need not be what filled it.";
  }

  private static List<String> firstFrames(List<StackFrame> frames, List<String> ownCode) {
    Set<Integer> shown = new HashSet<>(Set.of(0));
    int[] own =
        IntStream.range(0, frames.size())
            .filter(i -> isOwn(frames.get(i).at(), ownCode))
            .limit(OWN_FRAMES)
            .toArray();
    (own.length == 0
            ? IntStream.range(0, OWN_FRAMES)
            : IntStream.concat(IntStream.of(own), IntStream.of(own[0] - 1)))
        .forEach(shown::add);
    List<String> lines = new ArrayList<>();
    for (int start = 0, end; start < frames.size(); start = end) {
      end = start + 1;
      while (end < frames.size() && !shown.contains(start) && !shown.contains(end)) {
        end++;
      }
      List<StackFrame> run = frames.subList(start, end);
      long depth = run.stream().mapToLong(frame -> 1L + frame.folded()).sum();
      // A lone frame takes no more room than saying that it was left out.
      lines.addAll(run.size() == 1 ? lines(run) : List.of("... " + Words.count(depth, "frame")));
    }
    return lines;
  }

  private static boolean isOwn(String frame, List<String> ownCode) {
    return !Frames.isJdk(frame) && (ownCode.isEmpty() || ownCode.contains(Frames.vendor(frame)));
  }

  private static List<String> lines(List<StackFrame> frames) {
    return frames.stream()
        .flatMap(frame -> Stream.concat(Stream.of(frame.at()), folded(frame).stream()))
        .toList();
  }

  /** The line that stands for the recursion after a frame. */
  static Optional<String> folded(StackFrame frame) {
    return Optional.of("... " + Words.count(frame.folded(), "frame") + " that repeat those above")
        .filter(line -> frame.folded() > 0);
  }

  boolean hasMoreFrames() {
    return !allFrames.equals(firstFrames);
  }

  List<String> text() {
    List<String> lines = new ArrayList<>(List.of(title));
    firstFrames.forEach(frame -> lines.add("    " + frame));
    Stream.ofNullable(explanation).forEach(sentence -> lines.add("  " + sentence));
    return lines;
  }
}
