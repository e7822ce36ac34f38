package io.leakchaser.it;

import static org.assertj.core.api.Assertions.assertThat;

import io.leakchaser.it.programs.Turmoil;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

/** The native library under the JVM's checks of JNI, and under the compiler's sanitizers. */
@EnabledOnOs(OS.LINUX)
class NativeSafetyIT {
  @Test
  void survivesTurmoilAndAnExitWhileItSamples(@TempDir Path folder)
      throws IOException, InterruptedException {
    String runtime = NativeCode.sanitizerRuntime();
    String flags = "-O0 -g -fsanitize=address,undefined -fno-sanitize-recover=all";
    Path jar = NativeCode.agentBuiltWith(Map.of("CC", "gcc", "CFLAGS", flags), folder);
    int rounds = Launch.SLOW ? 100 : 2;

    // The JVM handles faults itself, and frees nothing at exit.
    Run run =
        turmoil(jar, folder, rounds)
            .through("env", "LD_PRELOAD=" + runtime, "ASAN_OPTIONS=handle_segv=0:detect_leaks=0")
            .run();

    assertUnharmed(run);
    assertThat(run.stdout()).contains("the heap was full", "rounds: " + rounds);
  }

  @Test
  void aProfilerGetsTheSamplerOnlyAfterAStop(@TempDir Path folder) throws InterruptedException {
    Run run = turmoil(Project.AGENT_JAR, folder, 1).with("profiler").run();

    assertUnharmed(run);
    assertThat(run.stdout()).contains("profiler while running: false", "profiler after stop: true");
  }

  private static Launch turmoil(Path jar, Path folder, int rounds) throws InterruptedException {
    return Launch.java()
        .with("-Xcheck:jni", "-Xmx96m", "-XX:TieredStopAtLevel=1", "-XX:+EnableDynamicAgentLoading")
        .with("-Djdk.attach.allowAttachSelf=true")
        .program(Turmoil.class)
        .with(jar, NativeCode.compile("profiler", folder), rounds);
  }

  private static void assertUnharmed(Run run) {
    assertThat(run.exitCode()).as("%s", run).isZero();
    assertThat(run.stderr())
        .as("%s", run)
        .doesNotContain("Sanitizer", "runtime error", "Exception");
    // On JDK 17, the JDK's own getAllLoadedClasses draws a warning, which its stack follows.
    String ours =
        run.stdout().replaceAll("WARNING: JNI local refs.*\\R\\tat sun\\.instrument\\.", "");
    assertThat(ours).as("%s", run).doesNotContainIgnoringCase("warning");
  }
}
