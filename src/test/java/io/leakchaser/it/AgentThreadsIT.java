package io.leakchaser.it;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.JsonParser;
import io.leakchaser.it.programs.FailingThread;
import org.junit.jupiter.api.Test;

class AgentThreadsIT {
  @Test
  void aFailedThreadIsAWarningInTheReportAndAJsonLineInTheLog() {
    Run run = Jvm.running(FailingThread.class).options("log=json").run();

    assertThat(run.report().warnings("internal-error"))
        .containsExactly("The thread 'LeakChaser watcher' has failed: java.lang.Error: broken");
    assertThat(run.stderr().lines())
        .anyMatch(line -> line.contains("broken"))
        .allMatch(line -> JsonParser.parseString(line).isJsonObject());
  }
}
