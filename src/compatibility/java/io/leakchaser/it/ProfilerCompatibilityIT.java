package io.leakchaser.it;

import static org.assertj.core.api.Assertions.assertThat;

import io.leakchaser.it.guests.Profiled;
import java.io.IOException;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

/** async-profiler wants the JVM's allocation sampler too, and only one agent can have it. */
@EnabledOnOs(value = OS.LINUX, architectures = "amd64")
class ProfilerCompatibilityIT {
  @TempDir Path folder;

  @Test
  void whenTheProfilerIsFirstTheAgentUsesHooks() throws IOException {
    JsonReport report = runWithBoth(profiler(), Launch.agent(""));

    assertThat(report.warningCodes()).containsExactly("sampler-hooks");
  }

  @Test
  void whenTheAgentIsFirstTheProfilerSamplesInItsOwnWay() throws IOException {
    JsonReport report = runWithBoth(Launch.agent(""), profiler());

    assertThat(report.warnings()).isEmpty();
  }

  private JsonReport runWithBoth(String first, String second) throws IOException {
    Run run =
        Launch.java().with("-XX:TieredStopAtLevel=1", first, second).program(Profiled.class).run();

    assertThat(run.completeReport().findings())
        .extracting(JsonReport.Finding::holder)
        .containsExactly(Profiled.class.getName() + ".receipts");
    assertThat(Files.readString(run.folder().resolve("profile.txt")))
        .contains("Profiled.main;byte[]");
    return run.report();
  }

  private String profiler() throws IOException {
    Path library = folder.resolve("libasyncProfiler.so");
    try (FileSystem jar = FileSystems.newFileSystem(Jars.copied("async-profiler"))) {
      Files.copy(jar.getPath("linux-x64/libasyncProfiler.so"), library);
    }
    return "-agentpath:" + library + "=start,event=alloc,collapsed,file=profile.txt";
  }
}
