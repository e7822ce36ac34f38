package io.leakchaser.it;

import static org.assertj.core.api.Assertions.assertThat;

import com.acme.store.StoreTests;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Leak tests in a Spring Boot project, with nothing but the dependency. */
class SpringBootTestsIT {
  private static final String HOLDER = "com.acme.store.Store.pending";

  @Test
  void eachVerdictIsRightWhateverRanBefore() {
    Run run =
        Jvm.running(JunitRunner.class, StoreTests.class.getName())
            .classPath(TestClassPath.withoutAgent())
            .withoutAgent()
            .classPath(List.of(Project.AGENT_JAR))
            .timeLimit(Duration.ofMinutes(15))
            .run();

    assertThat(run.stdout().lines().filter(line -> line.startsWith("FAILED")).sorted())
        .satisfiesExactly(
            line ->
                assertThat(line)
                    .startsWith("FAILED aColdQuery() Only libraries")
                    .contains("spring-data-jpa-", "h2-", "warmup", "repeat"),
            line ->
                assertThat(line)
                    .startsWith("FAILED leaksRarelyThroughMockMvc() LEAK")
                    .contains(HOLDER),
            line ->
                assertThat(line)
                    .startsWith("FAILED leaksRarelyThroughThePort() LEAK")
                    .contains(HOLDER));
  }
}
