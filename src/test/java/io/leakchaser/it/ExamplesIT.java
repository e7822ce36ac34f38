package io.leakchaser.it;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import io.leakchaser.examples.DispatcherThreads;
import io.leakchaser.examples.EditorCache;
import io.leakchaser.examples.EditorHistory;
import io.leakchaser.examples.Logins;
import io.leakchaser.examples.OpenStatements;
import io.leakchaser.examples.OrderTree;
import io.leakchaser.examples.Queries;
import io.leakchaser.examples.Screens;
import io.leakchaser.examples.ThreeTiers;
import io.leakchaser.examples.Workbench;
import io.leakchaser.examples.plugins.Outline;
import io.leakchaser.it.JsonReport.Finding;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.osgi.framework.Bundle;

/** Each example gives the one finding that docs/examples.md promises, and none once fixed. */
class ExamplesIT {
  private static final String FELIX = "org.apache.felix.framework.";

  record Example(Class<?> program, List<String> arguments, String kind, String holder) {
    Example(Class<?> program, String kind, String member, String... arguments) {
      this(program, List.of(arguments), kind, program.getName() + member);
    }

    JsonReport run(String... more) {
      String[] all = Stream.concat(arguments.stream(), Stream.of(more)).toArray(String[]::new);
      return Jvm.running(program, all)
          .libraries(org.h2.Driver.class, Bundle.class)
          .run()
          .completeReport();
    }

    @Override
    public String toString() {
      return program.getSimpleName() + " " + String.join(" ", arguments);
    }
  }

  static Stream<Example> examples() {
    Stream<Example> first =
        Stream.of(
            new Example(Logins.class, "leak", ".sessions"),
            new Example(Screens.class, "assertion", "$Theme.followers"));
    return Launch.SLOW ? Stream.concat(first, furtherExamples()) : first;
  }

  private static Stream<Example> furtherExamples() {
    return Stream.of(
        new Example(ThreeTiers.class, "leak", "$Catalog.watchers", "H"),
        new Example(ThreeTiers.class, "escape", "$Catalog.watchers", "M"),
        new Example(ThreeTiers.class, "assertion", "$Catalog.watchers", "L"),
        new Example(EditorHistory.class, "leak", "$History.inputs"),
        new Example(OrderTree.class, "leak", "$District.orders"),
        new Example(OpenStatements.class, "leak", "$Connection.openStatements"),
        new Example(DispatcherThreads.class, List.of(), "leak", "java.lang.Thread"));
  }

  @ParameterizedTest
  @MethodSource("examples")
  void anExampleGivesOneFinding(Example example) {
    assertThat(example.run().findings())
        .extracting(Finding::kind, Finding::holder)
        .containsExactly(tuple(example.kind(), example.holder()));
  }

  @ParameterizedTest
  @MethodSource("examples")
  void aFixedExampleGivesNone(Example example) {
    assertThat(example.run("fixed").findings()).isEmpty();
  }

  @ParameterizedTest
  @CsvSource({
    "H, leak, EventDispatcher.m_svcListeners",
    "M, escape, EventDispatcher.m_svcListeners",
    "L, assertion, util.ListenerInfo.m_listener"
  })
  @EnabledIfSystemProperty(named = "slow", matches = ".*")
  void eachTierSinglesOutTheGuiltyBundle(String tier, String kind, String holder) {
    Example workbench = new Example(Workbench.class, List.of(tier), kind, FELIX + holder);

    assertThat(workbench.run().findings())
        .singleElement()
        .satisfies(
            finding -> {
              assertThat(finding.kind()).isEqualTo(kind);
              assertThat(finding.holder()).isEqualTo(workbench.holder());
              assertThat(finding.className() + finding.stack()).contains(Outline.class.getName());
            });
    assertThat(workbench.run("fixed").findings()).isEmpty();
  }

  @Test
  void cachedStatementsEscapeUntilTheyAreShared() {
    Example queries = new Example(Queries.class, "escape", ".statements");

    // H2 keeps parts of a statement too, so its fields may be named as well.
    assertThat(queries.run().heldBy(queries.holder()).kind()).isEqualTo(queries.kind());
    assertThat(queries.run("fixed").findings()).isEmpty();
  }

  @Test
  void aBoundedCacheIsAnEscapeToCheckAndANoteToInfer() {
    Example cache = new Example(EditorCache.class, "escape", ".layouts");

    assertThat(cache.run().findings())
        .extracting(Finding::kind, Finding::holder, Finding::count)
        .containsExactly(tuple(cache.kind(), cache.holder(), 50L));
    JsonReport inferred = cache.run("fixed");
    assertThat(inferred.findings()).isEmpty();
    assertThat(inferred.notes()).extracting(Finding::holder).contains(cache.holder());
  }
}
