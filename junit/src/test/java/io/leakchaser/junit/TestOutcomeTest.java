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

class TestOutcomeTest {
  private static final String ASSERTJ = "org.assertj.core.api.Assertions";
  private static final String JUPITER = "org.junit.jupiter.api.Test";
  private static final String OWN = TestOutcomeTest.class.getName();

  @Test
  void whatTheTestKeepsIsExcused() {
    assertThat(failure(reportOf("escape", "field", "a.PoolTest.session"))).isNull();
  }

  @Test
  void escapesInsideLibrariesAreGroupedByLibraryWithAdvice() {
    Throwable failure =
        failure(
            escapes(
                escape(JUPITER + ".cache", "byte[]", 1),
                escape(ASSERTJ + ".few", "java.lang.String", 2),
                escape(ASSERTJ + ".many", ASSERTJ + "$$Lambda", 1_200)));

    assertThat(failure.getMessage().replaceAll("-[0-9.]+jar", ".jar"))
        .isEqualTo(
            """
            Only libraries kept objects of this test, as their caches do on first use:
              assertj-core.jar: 1,202 objects in org.assertj.core.api.Assertions.many and 1 more
              junit-jupiter-api.jar: 1 object in org.junit.jupiter.api.Test.cache
            Add warmup = 10 to @LeakTest to fill the caches first, or repeat = 2_000 to fail only for what piles up.
            The findings in full are the cause of this failure.""");
    assertThat(failure.getCause()).hasMessageContaining("held by " + ASSERTJ + ".few");
  }

  @Test
  void theProjectsOwnObjectOrHolderIsShownInFullAndFirst() {
    Map<String, Object> cache = escape(JUPITER + ".cache", "byte[]", 1);

    assertThat(failure(escapes(cache, escape(ASSERTJ + ".listeners", OWN, 1))))
        .hasMessageStartingWith("held by " + ASSERTJ + ".listeners\n\nheld by " + JUPITER);
    assertThat(failure(escapes(cache, escape(OWN + ".names", "java.lang.String", 1))))
        .hasMessageStartingWith("held by " + OWN + ".names");
  }

  private static Map<String, Object> escape(String holder, String type, long count) {
    return Map.of(
        "kind",
        "escape",
        "holder",
        holder,
        "class",
        type,
        "count",
        count,
        "text",
        "held by " + holder);
  }

  private static Map<String, Object> escapes(Object... findings) {
    return Map.of("status", "complete", "findings", List.of(findings));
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
    return catchThrowable(
        () ->
            TestOutcome.of(report)
                .assertNoLeaks(Set.of("a.PoolTest"), new Libraries(TestOutcomeTest.class)));
  }
}
