package io.leakchaser.it;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import io.leakchaser.it.programs.Hello;
import io.leakchaser.it.programs.KnownLeak;
import io.leakchaser.it.programs.Obedient;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** JVMs that write to one report folder, one after another or side by side. */
class RestartIT {
  @TempDir Path reports;

  private Jvm reporting(Class<?> program, String... arguments) {
    return Jvm.running(program, arguments).withoutReport().options("report=" + reports, "auto=off");
  }

  @Test
  void aKilledJvmsReportIsKeptAndStartUpSaysWhere() throws IOException {
    long pid;
    try (Fork dying = reporting(Obedient.class, "check").start()) {
      dying.awaitOutput("check 1 complete");
      pid = dying.pid();
    }
    String last = Files.readString(reports.resolve("report.json"));

    Run next = reporting(Hello.class).options("exitCheck=off").run();

    Path kept = onlyKeptReport();
    assertThat(next.stderr()).contains("report is kept in " + kept);
    assertThat(kept.resolve("report.json")).hasContent(last);
    assertThat(kept.resolve("report.html")).content().contains("KEPT");
    JsonObject origin = JsonParser.parseString(last).getAsJsonObject().getAsJsonObject("origin");
    assertThat(origin.get("pid").getAsLong()).isEqualTo(pid);
    assertThat(Instant.parse(origin.get("started").getAsString())).isInThePast();
  }

  @Test
  void aRunningJvmsReportIsKeptByOneThatStartedEarlier() throws IOException {
    try (Fork clean = reporting(KnownLeak.class, "fixed").start()) {
      clean.awaitOutput("findings: 0");
      try (Fork leaking = reporting(Obedient.class, "check").start()) {
        leaking.awaitOutput("check 1 complete");

        Run run = clean.finish();

        assertThat(run.report(reports + "/report.json").findings()).isEmpty();
        assertThat(run.report(onlyKeptReport() + "/report.json").heldBy(Obedient.HOLDER).count())
            .isOne();
        assertThat(run.stderr()).contains("report is kept in " + onlyKeptReport());
      }
    }
    // The clean report is not worth keeping, and finding that out must not slow a start.
    Run next = reporting(Hello.class).options("exitCheck=off").flags("-Xlog:class+load").run();
    assertThat(next.stdout().substring(0, next.stdout().indexOf(Hello.class.getName() + " source")))
        .contains("EarlierReports")
        .doesNotContain("shaded.gson.Gson ", "shaded.mustache", "java.net.InetAddress ");
    assertThat(next.stderr()).isEmpty();
  }

  private Path onlyKeptReport() throws IOException {
    try (Stream<Path> folders = Files.list(reports.resolve("earlier"))) {
      List<Path> kept = folders.toList();
      assertThat(kept).hasSize(1);
      return kept.get(0);
    }
  }
}
