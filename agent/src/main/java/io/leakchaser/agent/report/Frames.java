package io.leakchaser.agent.report;

import io.leakchaser.tracker.paths.FrameStrings;
import io.leakchaser.tracker.report.Finding;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Decides which frames of a stack are worth the reader's time. */
final class Frames {
  private static final List<String> JDK = List.of("java.", "javax.", "jdk.", "sun.", "com.sun.");
  private static final int BRIEF_FOREIGN_FRAMES = 3;
  private static final int BRIEF_FRAMES = 8;

  /** Neighbouring frames that are all of libraries, or all not. */
  record Run(boolean library, List<String> frames) {}

  private Frames() {}

  static boolean isJdk(String name) {
    return JDK.stream().anyMatch(withoutModule(name)::startsWith);
  }

  /** Whether the application's own code has the name. False where the report does not say. */
  static boolean isOwn(String name, Finding finding) {
    return finding.ownCode() != null && finding.ownCode().contains(vendor(name));
  }

  /** The position of the application's innermost frame; negative if there is none. */
  static int firstOwn(Finding finding) {
    return IntStream.range(0, finding.stack().size())
        .filter(i -> isOwn(finding.stack().get(i), finding))
        .findFirst()
        .orElse(-1);
  }

  /** Folds the libraries' frames on top, so that the application's are never cut off. */
  static List<String> brief(Finding finding) {
    int own = firstOwn(finding);
    List<String> stack = finding.stack();
    return own > 0 && !stack.subList(0, own).stream().allMatch(Frames::isJdk)
        ? brief(stack, own, "library")
        : brief(stack);
  }

  /** Of the JDK's frames on top, keeps the one that allocated and the one that was called. */
  static List<String> brief(List<String> stack) {
    int jdk = (int) stack.stream().takeWhile(Frames::isJdk).count();
    return brief(stack, jdk == stack.size() ? 0 : jdk, "JDK");
  }

  private static List<String> brief(List<String> stack, int foreign, String whose) {
    List<String> lines = new ArrayList<>();
    if (foreign > BRIEF_FOREIGN_FRAMES) {
      lines.addAll(
          List.of(
              stack.get(0),
              "... " + (foreign - 2) + " " + whose + " frames",
              stack.get(foreign - 1)));
    } else {
      lines.addAll(stack.subList(0, foreign));
    }
    int end = stack.size() <= foreign + BRIEF_FRAMES + 1 ? stack.size() : foreign + BRIEF_FRAMES;
    lines.addAll(stack.subList(foreign, end));
    if (end < stack.size()) {
      lines.add("... " + (stack.size() - end) + " more");
    }
    return lines;
  }

  /**
   * Where a report does not say which code is the application's, a library is any code whose
   * vendor, such as com.acme, has no part in the finding: not its transaction, holder, class or
   * creator.
   */
  static List<Run> runs(Finding finding) {
    Stream<String> creator = finding.stack().stream().filter(frame -> !isJdk(frame)).limit(1);
    Set<String> vendors =
        Stream.concat(
                creator, Stream.of(finding.transaction(), finding.holder(), finding.className()))
            .filter(Objects::nonNull)
            .filter(name -> !isJdk(name))
            .map(Frames::vendor)
            .collect(Collectors.toSet());
    List<Run> runs = new ArrayList<>();
    for (String frame : finding.stack()) {
      boolean library =
          firstOwn(finding) >= 0 ? !isOwn(frame, finding) : !vendors.contains(vendor(frame));
      if (runs.isEmpty() || runs.get(runs.size() - 1).library() != library) {
        runs.add(new Run(library, new ArrayList<>()));
      }
      runs.get(runs.size() - 1).frames().add(frame);
    }
    return runs;
  }

  static String vendor(String name) {
    return FrameStrings.vendor(withoutModule(name));
  }

  /** Drops "java.base/" or "app//", but not the "/0x1f" that ends the name of a hidden class. */
  private static String withoutModule(String frame) {
    return frame.replaceFirst("^([^/(]*/(?!\\d)){1,2}", "");
  }
}
