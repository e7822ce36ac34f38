package io.leakchaser;

import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A view of the report that the agent hands over as maps and lists. */
record TreeReport(Tree tree) implements Report {
  private static final String NO_AGENT =
      "nothing was checked, as the agent is not running;"
          + " start the JVM with -javaagent:leakchaser-agent.jar";

  private static final String NO_GUARDS =
      "nothing was checked, as there are no guards;"
          + " start the JVM with -javaagent:leakchaser-agent.jar=native=guard";

  static Report of(@Nullable Map<String, Object> fields) {
    return new TreeReport(new Tree(fields == null ? inactive("no-agent", NO_AGENT) : fields));
  }

  static Report ofGuards(@Nullable Map<String, Object> fields) {
    return of(fields == null ? inactive("no-guards", NO_GUARDS) : fields);
  }

  private static Map<String, Object> inactive(String code, String message) {
    return Map.of(
        "status",
        "inactive",
        "warnings",
        List.of(Map.of("code", code, "message", message)),
        "text",
        "LeakChaser: " + message);
  }

  @Override
  public String status() {
    return tree.text("status");
  }

  @Override
  public List<Finding> findings() {
    return tree.children("findings").stream().<Finding>map(TreeFinding::new).toList();
  }

  @Override
  public List<Finding> notes() {
    return tree.children("notes").stream().<Finding>map(TreeFinding::new).toList();
  }

  @Override
  public List<Warning> warnings() {
    return tree.children("warnings").stream()
        .map(warning -> new Warning(warning.text("code"), warning.text("message")))
        .toList();
  }

  @Override
  public List<TransactionCount> transactions() {
    return tree.children("transactions").stream()
        .map(
            each ->
                new TransactionCount(
                    each.text("name"), each.text("mode"), each.number("count").longValue()))
        .toList();
  }

  @Override
  public void assertNoLeaks() {
    if (!status().equals("complete") || !findings().isEmpty()) {
      throw new AssertionError(toString());
    }
  }

  @Override
  public String toString() {
    return tree.text("text");
  }
}
