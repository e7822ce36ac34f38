package io.leakchaser.junit;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Decides, from the tree of a report, whether a test fails. */
final class Verdict {
  /** Test runners keep results and output until the run ends, which is not the test's leak. */
  private static final List<String> RUNNERS =
      List.of(
          "org.junit.",
          "org.apache.maven.surefire.",
          "org.gradle.",
          "com.intellij.",
          "org.eclipse.jdt.internal.junit");

  private final Map<?, ?> report;

  private Verdict(Map<?, ?> report) {
    this.report = report;
  }

  static Verdict of(@Nullable Map<?, ?> report) {
    return new Verdict(report == null ? Map.of("status", "inactive") : report);
  }

  /**
   * Fails for findings, and for a check that could not see everything.
   *
   * @param testClasses the classes whose instance fields may keep what escapes
   */
  void assertNoLeaks(Set<String> testClasses) {
    List<String> problems = new ArrayList<>();
    objects(report, "findings")
        .filter(finding -> !isExcused(finding, testClasses))
        .forEach(finding -> problems.add(text(finding, "text")));
    if (!text(report, "status").equals("complete")) {
      StringBuilder reasons =
          new StringBuilder("A leak could have gone unseen: the status of the check is ")
              .append(text(report, "status"));
      objects(report, "warnings")
          .forEach(
              warning ->
                  reasons
                      .append("\n  ")
                      .append(text(warning, "message").replaceAll("\\p{Cc}", " ")));
      problems.add(reasons.toString());
    }
    if (!problems.isEmpty()) {
      throw new AssertionError(String.join("\n\n", problems));
    }
  }

  private static boolean isExcused(Map<?, ?> finding, Set<String> testClasses) {
    // The programmer asked about this very object, and one excused holder may hide another.
    if (text(finding, "kind").equals("assertion")) {
      return false;
    }
    List<Map<?, ?>> path = objects(finding, "path").toList();
    if (path.isEmpty()) {
      return false;
    }
    // With no field on the path, the root is what holds.
    Map<?, ?> holder =
        path.stream()
            .filter(step -> Boolean.TRUE.equals(step.get("holder")))
            .findFirst()
            .orElse(path.get(0));
    if (isRunner(text(holder, "name"))) {
      return true;
    }
    if (!text(finding, "kind").equals("escape")) {
      return false;
    }
    if (isStorage(path.get(path.size() - 1))) {
      return true;
    }
    return text(holder, "via").equals("field")
        && Stream.concat(Stream.of(holder.get("name")), list(finding, "otherHolders").stream())
            .allMatch(field -> testClasses.contains(declaringClass(String.valueOf(field))));
  }

  /** A collection keeps its array once emptied. Had an element stayed, it would be the finding. */
  private static boolean isStorage(Map<?, ?> last) {
    return text(last, "via").equals("field")
        && text(last, "name").startsWith("java.util.")
        && !text(last, "name").startsWith("java.util.concurrent.atomic.")
        && text(last, "type").endsWith("[]");
  }

  private static boolean isRunner(String name) {
    return RUNNERS.stream().anyMatch(name::startsWith);
  }

  private static String declaringClass(String field) {
    return field.substring(0, Math.max(0, field.lastIndexOf('.')));
  }

  private static String text(Map<?, ?> object, String name) {
    return object.get(name) instanceof String text ? text : "";
  }

  private static List<?> list(Map<?, ?> object, String name) {
    return object.get(name) instanceof List<?> list ? list : List.of();
  }

  private static Stream<Map<?, ?>> objects(Map<?, ?> object, String name) {
    return list(object, name).stream().map(item -> (Map<?, ?>) item);
  }
}
