package io.leakchaser.it;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import io.leakchaser.it.guests.Observed;
import java.io.IOException;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Other agents in the same JVM, before and after ours. Each must still do its job. */
class AgentsCompatibilityIT {
  static Stream<String> orders() {
    if (!Launch.SLOW) {
      return Stream.of("jacoco mockito ours", "ours jacoco mockito");
    }
    Stream<String> together =
        Stream.of("jacoco mockito opentelemetry ours", "ours jacoco mockito opentelemetry");
    Stream<String> pairs =
        Stream.of("jacoco", "mockito", "opentelemetry")
            .flatMap(other -> Stream.of(other + " ours", "ours " + other));
    return Stream.concat(together, pairs);
  }

  @ParameterizedTest
  @MethodSource("orders")
  void everyAgentDoesItsJob(String order) throws IOException {
    List<String> agents = List.of(order.split(" "));
    Launch launch = Launch.java().with("-XX:TieredStopAtLevel=1");
    agents.forEach(agent -> launch.with(flagsOf(agent).toArray()));
    Run run =
        launch
            .program(
                Observed.class,
                Jars.named("mockito", "byte-buddy-1", "byte-buddy-agent", "objenesis"))
            .with(agents.toArray())
            .run();

    List<String> expected = new ArrayList<>(List.of("sold 3", "complete", "sold 4"));
    if (agents.contains("mockito")) {
      expected.add("mocked 42");
    }
    if (agents.contains("opentelemetry")) {
      expected.add("traced true");
    }
    assertThat(run.stdout().lines()).as("%s", run).containsExactlyInAnyOrderElementsOf(expected);
    if (agents.contains("jacoco")) {
      assertThat(Files.readString(run.folder().resolve("jacoco.exec"), ISO_8859_1))
          .contains("Observed$Till");
    }
    JsonReport report = run.completeReport();
    assertThat(report.heldBy(Observed.Till.class.getName() + ".receipts").count()).isEqualTo(2);
    assertThat(report.warningCodes()).doesNotContain("rewrite-failed");
  }

  private static List<String> flagsOf(String agent) {
    return switch (agent) {
      case "ours" -> List.of(Launch.agent(""));
      case "jacoco" -> List.of("-javaagent:" + Jars.copied("org.jacoco.agent-runtime"));
      case "mockito" -> List.of("-javaagent:" + Jars.named("mockito-core").get(0));
      // With no exporter and no resource detector, it contacts nothing.
      case "opentelemetry" ->
          List.of(
              "-javaagent:" + Jars.copied("opentelemetry-javaagent"),
              "-Dotel.traces.exporter=none",
              "-Dotel.metrics.exporter=none",
              "-Dotel.logs.exporter=none",
              "-Dotel.java.enabled.resource.providers=none",
              "-Dotel.resource.providers.aws.enabled=false",
              "-Dotel.resource.providers.azure.enabled=false",
              "-Dotel.resource.providers.gcp.enabled=false");
      default -> throw new IllegalArgumentException(agent);
    };
  }
}
