package io.leakchaser.junit;

import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Decides, from the tree of a report, whether a test fails. */
final class TestOutcome {
  private final Map<?, ?> report;

  private TestOutcome(Map<?, ?> report) {
    this.report = report;
  }

  static TestOutcome of(@Nullable Map<?, ?> report) {
    return new TestOutcome(report == null ? Map.of("status", "inactive") : report);
  }

  /** Fails for findings, and for a check that could not see everything. */
  void assertNoLeaks() {
    fail(objects(report, "findings").toList());
  }

  /**
   * The same for one test.
   *
   * @param testClasses the classes whose instance fields may keep what escapes
   */
  void assertNoLeaks(Set<String> testClasses, Libraries libraries) {
    List<Map<?, ?>> findings =
        objects(report, "findings").filter(finding -> !isExcused(finding, testClasses)).toList();
    LibraryEscapes escapes = new LibraryEscapes(libraries);
    List<Map<?, ?>> others = new ArrayList<>();
    for (Map<?, ?> finding : findings) {
      if (!text(finding, "kind").equals("escape")
          || !escapes.add(text(finding, "holder"), text(finding, "class"), count(finding))) {
        others.add(finding);
      }
    }
    if (others.isEmpty() && !findings.isEmpty() && text(report, "status").equals("complete")) {
      throw new AssertionError(escapes.advice(), new AssertionError(texts(findings)));
    }
    // The project's own come first, as they are the likelier bugs.
    fail(Stream.concat(others.stream(), findings.stream()).distinct().toList());
  }

  private static String texts(List<Map<?, ?>> findings) {
    return findings.stream().map(finding -> text(finding, "text")).collect(joining("\n\n"));
  }

  private void fail(List<Map<?, ?>> findings) {
    List<String> problems = new ArrayList<>();
    if (!findings.isEmpty()) {
      problems.add(texts(findings));
    }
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
    // An assertion is about this very object, and growth is a leak in any field.
    List<Map<?, ?>> path = objects(finding, "path").toList();
    if (!text(finding, "kind").equals("escape") || path.isEmpty()) {
      return false;
    }
    if (isStorage(path.get(path.size() - 1))) {
      return true;
    }
    return path.stream()
            .anyMatch(
                step ->
                    Boolean.TRUE.equals(step.get("holder")) && text(step, "via").equals("field"))
        && Stream.concat(Stream.of(text(finding, "holder")), list(finding, "otherHolders").stream())
            .allMatch(field -> testClasses.contains(declaringClass(String.valueOf(field))));
  }

  /** A collection keeps its array once emptied. Had an element stayed, it would be the finding. */
  private static boolean isStorage(Map<?, ?> last) {
    return text(last, "via").equals("field")
        && text(last, "name").startsWith("java.util.")
        && !text(last, "name").startsWith("java.util.concurrent.atomic.")
        && text(last, "type").endsWith("[]");
  }

  private static long count(Map<?, ?> finding) {
    return finding.get("count") instanceof Number count ? count.longValue() : 0;
  }

  static String declaringClass(String field) {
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
