package io.leakchaser.agent.report;

import io.leakchaser.tracker.report.Finding;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Decides which frames of a stack are worth the reader's time. */
final class Frames {
  private static final List<String> JDK = List.of("java.", "javax.", "jdk.", "sun.", "com.sun.");
  private static final int BRIEF_JDK_FRAMES = 3;
  private static final int BRIEF_FRAMES = 8;

  /** Neighbouring frames that are all of libraries, or all not. */
  record Run(boolean library, List<String> frames) {}

  private Frames() {}

  static boolean isJdk(String name) {
    return JDK.stream().anyMatch(withoutModule(name)::startsWith);
  }

  /** Of the JDK's frames on top, keeps the one that allocated and the one that was called. */
  static List<String> brief(List<String> stack) {
    int jdk = (int) stack.stream().takeWhile(Frames::isJdk).count();
    if (jdk == stack.size()) {
      jdk = 0;
    }
    List<String> lines = new ArrayList<>();
    if (jdk > BRIEF_JDK_FRAMES) {
      lines.addAll(List.of(stack.get(0), "... " + (jdk - 2) + " JDK frames", stack.get(jdk - 1)));
    } else {
      lines.addAll(stack.subList(0, jdk));
    }
    int end = stack.size() <= jdk + BRIEF_FRAMES + 1 ? stack.size() : jdk + BRIEF_FRAMES;
    lines.addAll(stack.subList(jdk, end));
    if (end < stack.size()) {
      lines.add("... " + (stack.size() - end) + " more");
    }
    return lines;
  }

  /**
   * A report does not say which jar a frame is from. So a library is any code whose vendor, such as
   * com.acme, has no part in the finding: not its transaction, holder, class or creator.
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
      boolean library = !vendors.contains(vendor(frame));
      if (runs.isEmpty() || runs.get(runs.size() - 1).library() != library) {
        runs.add(new Run(library, new ArrayList<>()));
      }
      runs.get(runs.size() - 1).frames().add(frame);
    }
    return runs;
  }

  /** The first two parts of the package, which ends where a capital begins. */
  static String vendor(String name) {
    return Stream.of(withoutModule(name).split("\\.", -1))
        .takeWhile(part -> !part.isEmpty() && Character.isLowerCase(part.charAt(0)))
        .limit(2)
        .collect(Collectors.joining("."));
  }

  /** Drops "java.base/" or "app//", but not the "/0x1f" that ends the name of a hidden class. */
  private static String withoutModule(String frame) {
    return frame.replaceFirst("^([^/(]*/(?!\\d)){1,2}", "");
  }
}
