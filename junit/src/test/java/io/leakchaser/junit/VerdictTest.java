package io.leakchaser.junit;

import static io.leakchaser.junit.ScriptedAgent.reportOf;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class VerdictTest {
  @ParameterizedTest
  @CsvSource({
    "escape, field, a.PoolTest.session",
    "escape, field, org.junit.Store.values",
    "leak, static, org.apache.maven.surefire.Output.lines"
  })
  void whatTheTestOrTheRunnerKeepsIsExcused(String kind, String via, String holder) {
    assertThat(failure(reportOf(kind, via, holder))).isNull();
  }

  @ParameterizedTest
  @CsvSource({
    "escape, field, a.Pool.sessions",
    "escape, static, a.PoolTest.ALL",
    "leak, field, a.PoolTest.seen",
    "assertion, field, a.PoolTest.session"
  })
  void fixturesStaticsGrowthAndAssertionsAreNot(String kind, String via, String holder) {
    assertThat(failure(reportOf(kind, via, holder)))
        .isInstanceOf(AssertionError.class)
        .hasMessage("held by " + holder);
  }

  @Test
  void anExcusedHolderDoesNotCoverThoseMergedWithIt() {
    assertThat(failure(reportOf("escape", "field", "a.PoolTest.session", "a.Pool.sessions")))
        .isInstanceOf(AssertionError.class);
  }

  @Test
  void theArrayOfAnEmptiedCollectionIsExcusedUnlikeOneStoredInIt() {
    assertThat(failure(escapeOfArray("field", "java.util.ArrayList.elementData"))).isNull();
    assertThat(failure(escapeOfArray("element", ""))).isNotNull();
    assertThat(failure(escapeOfArray("field", "a.Pool.buffer"))).isNotNull();
  }

  private static Map<String, Object> escapeOfArray(String via, String name) {
    List<Object> path =
        List.of(
            Map.of("via", "field", "name", "a.Pool.sessions", "holder", true),
            Map.of("via", via, "name", name, "type", "java.lang.Object[]"));
    return Map.of(
        "status", "complete", "findings", List.of(Map.of("kind", "escape", "path", path)));
  }

  @Test
  void aCheckThatIsNotCompleteFailsWithItsReasons() {
    assertThat(
            failure(Map.of("status", "partial", "warnings", List.of(Map.of("message", "no room")))))
        .hasMessage("A leak could have gone unseen: the status of the check is partial\n  no room");
    assertThat(failure(null)).hasMessageEndingWith("inactive");
  }

  private static Throwable failure(Map<String, Object> report) {
    return catchThrowable(() -> Verdict.of(report).assertNoLeaks(Set.of("a.PoolTest")));
  }
}
