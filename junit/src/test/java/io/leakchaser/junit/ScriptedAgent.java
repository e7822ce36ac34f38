package io.leakchaser.junit;

import io.leakchaser.Mode;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.extension.BeforeAllCallback;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.function.Executable;

/** Stands in for the agent: it notes each call, and answers every check with one report. */
final class ScriptedAgent implements Agent, BeforeAllCallback {
  final List<String> calls = new ArrayList<>();
  Map<String, Object> report = Map.of("status", "complete");

  @Override
  public void beforeAll(ExtensionContext context) {
    context.getRoot().getStore(NAMESPACE).put(Agent.class, new Search(this, ""));
  }

  @Override
  public void run(String name, Mode mode, Executable work) throws Throwable {
    calls.add(mode + " " + name.substring(name.indexOf('$') + 1));
    work.execute();
  }

  @Override
  public TestOutcome judge(Mode mode, boolean alone, Calls work) throws Throwable {
    work.make(() -> calls.add("measure"));
    calls.add(alone ? "judge all threads" : "judge one thread");
    return TestOutcome.of(report);
  }

  @Override
  public TestOutcome check() {
    calls.add("check");
    return TestOutcome.of(report);
  }

  static Map<String, Object> reportOf(
      String kind, String via, String holder, String... otherHolders) {
    List<Object> path =
        List.of(
            Map.of("via", "local", "name", "org.junit.Engine.run", "holder", false),
            Map.of("via", via, "name", holder, "holder", true));
    return Map.of(
        "status",
        "complete",
        "findings",
        List.of(
            Map.of(
                "kind",
                kind,
                "holder",
                holder,
                "path",
                path,
                "otherHolders",
                List.of(otherHolders),
                "text",
                "held by " + holder)));
  }
}
