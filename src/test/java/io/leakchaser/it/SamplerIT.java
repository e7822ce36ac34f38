package io.leakchaser.it;

import static org.assertj.core.api.Assertions.assertThat;

import io.leakchaser.it.programs.FirstHooks;
import io.leakchaser.it.programs.Hello;
import io.leakchaser.it.programs.HiddenRoots;
import io.leakchaser.it.programs.Sampled;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The JVM's sampler, the hooks that stand in for it, and the rest of the native library. */
class SamplerIT {
  @ParameterizedTest
  @ValueSource(strings = {"jvm", "hooks"})
  void samplesKnowTheirRegionAndStack(String sampler) {
    Run run =
        Jvm.running(Sampled.class).options("sampler=" + sampler, "auto=off", "exitCheck=off").run();

    assertThat(run.stderr()).isEmpty();
    assertThat(run.stdout().lines())
        .containsOnly(
            "Owned,request,owned",
            "Shared,cache,shared",
            "Unowned,main,outside",
            "Worker,main,outside",
            "Class,spinLambda,outside",
            "lambda,capture");
  }

  @Test
  void theLibrarySeesLocalVariablesAndFields() {
    Run run = Jvm.running(HiddenRoots.class).options("exitCheck=off").run();

    String program = HiddenRoots.class.getName();
    assertThat(run.stderr()).isEmpty();
    assertThat(run.stdout())
        .contains(
            "[platform in " + program + ".park]",
            "statics: [count] J",
            "fields: [reference] L",
            "unprepared: null");
    if (Project.jdkVersion() >= 21) {
      assertThat(run.stdout())
          .contains(
              "[mounted in " + program + ".spin]", "1200 of [unmounted in " + program + ".park]");
    }
  }

  @Test
  void hooksGoInAtTheirFirstUseAndMissNothingOfIt() {
    Run run = Jvm.running(FirstHooks.class).run();

    assertThat(run.stdout().lines()).containsExactly("armed: false", "armed: true");
    assertThat(run.completeReport().warnings()).isEmpty();
    assertThat(run.report().findings())
        .extracting(finding -> finding.kind() + " " + finding.holder().replaceAll(".*\\.", ""))
        .containsExactlyInAnyOrder(
            "escape own", "escape ofCallee", "escape ofJdk", "assertion firstScreen");
  }

  @Test
  void afterAProfilerHooksStandInUnlessTheJvmWasDemanded(@TempDir Path folder)
      throws InterruptedException {
    String profiler = "-agentpath:" + NativeCode.compile("profiler", folder);

    assertHooksStandIn(Jvm.running(Hello.class).flags(profiler), "such as a profiler");
    Run refused = Jvm.running(Hello.class).flags(profiler).options("sampler=jvm").run();

    assertThat(refused.exitCode()).isEqualTo(2);
    assertThat(refused.stdout()).isEmpty();
    assertThat(refused.stderr().lines())
        .singleElement()
        .asString()
        .contains("sampler=jvm cannot be used", "such as a profiler");
  }

  @Test
  void aBuildWithoutACompilerUsesHooks(@TempDir Path folder)
      throws IOException, InterruptedException {
    Path jar = NativeCode.agentBuiltWith(Map.of("CC", "no-such-compiler"), folder);

    assertHooksStandIn(Jvm.running(Hello.class).agent(jar), "no native library for");
  }

  @Test
  void withoutATemporaryFolderHooksStandIn() {
    assertHooksStandIn(
        Jvm.running(Hello.class).flags("-Djava.io.tmpdir=absent"), "java.io.tmpdir, which");
  }

  private static void assertHooksStandIn(Jvm jvm, String reason) {
    Run run = jvm.run();

    assertThat(run.completeReport().warningCodes()).containsExactly("sampler-hooks");
    assertThat(run.stderr()).containsOnlyOnce(reason);
  }
}
