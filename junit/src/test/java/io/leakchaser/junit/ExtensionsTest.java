package io.leakchaser.junit;

import static io.leakchaser.junit.ScriptedAgent.reportOf;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.platform.engine.discovery.DiscoverySelectors.selectClass;

import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.RepeatedTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.TestInfo;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.parallel.Isolated;
import org.junit.platform.launcher.core.LauncherDiscoveryRequestBuilder;
import org.junit.platform.launcher.core.LauncherFactory;
import org.junit.platform.launcher.listeners.SummaryGeneratingListener;

/** Runs the nested classes through JUnit, with a script in place of the agent. */
class ExtensionsTest {
  private static final String AUTODETECT = "junit.jupiter.extensions.autodetection.enabled";
  private static final ScriptedAgent agent = new ScriptedAgent();

  abstract static class WithAgent {
    @RegisterExtension static final ScriptedAgent AGENT = agent;
    Object kept;
  }

  static class Once extends WithAgent {
    @LeakTest
    void test() {
      agent.calls.add("body");
    }

    @AfterEach
    void tearDown() {
      agent.calls.add("tearDown");
    }
  }

  static class Repeated extends WithAgent {
    private int count;

    @LeakTest(repeat = 3)
    void test(TestInfo info) {
      agent.calls.add(info.getDisplayName() + " " + ++count);
    }
  }

  static class OftenRepeated extends WithAgent {
    @LeakTest(repeat = 80)
    void test() {}
  }

  static class FailsLater extends WithAgent {
    private int count;

    @LeakTest(repeat = 3)
    void test() {
      if (++count == 2) {
        throw new IllegalStateException("its own failure");
      }
    }
  }

  static class Never extends WithAgent {
    @LeakTest(repeat = 0)
    void test() {}
  }

  static class WarmedUp extends WithAgent {
    @LeakTest(warmup = 2)
    void test() {
      agent.calls.add("body");
    }
  }

  static class Cold extends WithAgent {
    @LeakTest(warmup = -1)
    void test() {}
  }

  @Isolated
  static class ByItself extends Once {}

  static class NoAgent {
    @LeakTest
    void leakTest() {}

    @Test
    void plain() {}
  }

  static class Suite extends WithAgent {
    @Test
    void plain() {}

    @RepeatedTest(2)
    void template() {}

    @TestFactory
    Stream<DynamicTest> factory() {
      return Stream.of(DynamicTest.dynamicTest("dynamic", () -> {}));
    }
  }

  @ExtendWith(LeakWatcher.class)
  static class Annotated extends Suite {}

  static class Registered extends Suite {
    @RegisterExtension static final LeakWatcher WATCHER = new LeakWatcher();
  }

  @BeforeEach
  void resetTheScript() {
    agent.calls.clear();
    agent.report = Map.of("status", "complete");
  }

  @Test
  void aLeakTestIsOneCheckTransactionJudgedAsItEnds() {
    assertThat(failures(Once.class, Map.of())).isEmpty();
    assertThat(agent.calls)
        .containsExactly("CHECK Once#test", "body", "judge all threads", "tearDown");
  }

  @Test
  void theFindingIsTheFailure() {
    agent.report = reportOf("escape", "field", "a.Pool.sessions");

    assertThat(failures(Once.class, Map.of())).containsExactly("held by a.Pool.sessions");
  }

  @Test
  void anInheritedFieldIsTheTestsOwn() {
    agent.report = reportOf("escape", "field", WithAgent.class.getName() + ".kept");

    assertThat(failures(Once.class, Map.of())).isEmpty();
  }

  @Test
  void manyRepeatsAreMeasuredAfterHalfOfThemAndAfterEachFurtherEighth() {
    assertThat(failures(OftenRepeated.class, Map.of())).isEmpty();

    List<String> calls = agent.calls;
    assertThat(IntStream.range(0, calls.size()).filter(i -> calls.get(i).equals("measure")))
        .containsExactly(40, 50 + 1, 60 + 2, 70 + 3);
  }

  @Test
  void repeatsAreInferTransactionsOnOneInstance() {
    assertThat(failures(Repeated.class, Map.of())).isEmpty();
    assertThat(agent.calls)
        .containsExactly(
            "INFER Repeated#test",
            "test(TestInfo) 1",
            "INFER Repeated#test",
            "test(TestInfo) 2",
            "INFER Repeated#test",
            "test(TestInfo) 3",
            "judge all threads");
  }

  @Test
  void aTestThatFailsByItselfIsNotChecked() {
    assertThat(failures(FailsLater.class, Map.of())).containsExactly("its own failure");
    assertThat(agent.calls).containsExactly("INFER FailsLater#test", "INFER FailsLater#test");
  }

  @Test
  void noRepeatsIsAMistake() {
    assertThat(failures(Never.class, Map.of()))
        .containsExactly("@LeakTest(repeat = 0): repeat must be at least 1");
  }

  @Test
  void warmupCallsComeFirstAndAreNoTransactions() {
    assertThat(failures(WarmedUp.class, Map.of())).isEmpty();
    assertThat(agent.calls)
        .containsExactly("body", "body", "CHECK WarmedUp#test", "body", "judge all threads");
  }

  @Test
  void aNegativeWarmupIsAMistake() {
    assertThat(failures(Cold.class, Map.of()))
        .containsExactly("@LeakTest(warmup = -1): warmup must be at least 0");
  }

  @Test
  void inParallelOnlyAnIsolatedTestAnswersForOtherThreads() {
    Map<String, String> parallel = Map.of("junit.jupiter.execution.parallel.enabled", "true");

    assertThat(failures(Once.class, parallel)).isEmpty();
    assertThat(failures(ByItself.class, parallel)).isEmpty();
    assertThat(agent.calls).containsSubsequence("judge one thread", "judge all threads");
  }

  @Test
  void withoutTheAgentALeakTestFailsWithTheBuildLines() {
    assertThat(failures(NoAgent.class, Map.of()))
        .singleElement()
        .asString()
        .contains("is not on the class path", "<argLine>", "jvmArgumentProviders");
  }

  @Test
  void theWatcherMakesEveryKindOfTestATransactionAndChecksOnce() {
    agent.report = reportOf("leak", "field", "a.Pool.sessions");

    assertThat(failures(Suite.class, Map.of(AUTODETECT, "true", WatcherSettings.WATCH, "true")))
        .isEmpty();
    assertThat(agent.calls)
        .hasSize(5)
        .startsWith(Collections.nCopies(4, "INFER JUnit#test").toArray(String[]::new))
        .endsWith("check");
  }

  @Test
  void autodetectionAloneWatchesOnlyTheClassesThatAskForIt() {
    assertThat(failures(Suite.class, Map.of(AUTODETECT, "true"))).isEmpty();
    assertThat(agent.calls).isEmpty();

    for (Class<?> asking : List.of(Annotated.class, Registered.class)) {
      agent.calls.clear();
      assertThat(failures(asking, Map.of(AUTODETECT, "true"))).isEmpty();
      assertThat(agent.calls).contains("INFER JUnit#test").containsOnlyOnce("check");
    }
  }

  @Test
  void theWatcherFailsTheRunWhenAskedTo() {
    agent.report = reportOf("leak", "field", "a.Pool.sessions");

    assertThat(
            failures(
                Suite.class, Map.of(AUTODETECT, "true", WatcherSettings.FAIL_ON_FINDINGS, " TRUE")))
        .containsExactly("held by a.Pool.sessions");
    assertThat(
            failures(
                NoAgent.class,
                Map.of(AUTODETECT, "true", WatcherSettings.FAIL_ON_FINDINGS, "true")))
        .anyMatch(message -> message.startsWith(WatcherSettings.FAIL_ON_FINDINGS + " needs"));
  }

  @Test
  void theWatcherLeavesLeakTestsAlone() {
    assertThat(failures(Once.class, Map.of(AUTODETECT, "true", WatcherSettings.WATCH, "true")))
        .isEmpty();
    assertThat(agent.calls).noneMatch(call -> call.startsWith("INFER"));
  }

  /** Returns the innermost message of each failure. */
  private static List<String> failures(Class<?> tests, Map<String, String> parameters) {
    SummaryGeneratingListener listener = new SummaryGeneratingListener();
    LauncherFactory.create()
        .execute(
            LauncherDiscoveryRequestBuilder.request()
                .selectors(selectClass(tests))
                .configurationParameters(parameters)
                .build(),
            listener);
    return listener.getSummary().getFailures().stream()
        .map(failure -> rootMessage(failure.getException()))
        .toList();
  }

  private static String rootMessage(Throwable failure) {
    return failure.getCause() == null ? failure.getMessage() : rootMessage(failure.getCause());
  }
}
