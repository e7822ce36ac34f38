package io.leakchaser.it;

import static org.assertj.core.api.Assertions.assertThat;

import io.leakchaser.it.programs.Crowded;
import io.leakchaser.it.programs.Item;
import io.leakchaser.it.programs.Server;
import java.io.IOException;
import java.nio.file.Files;
import org.junit.jupiter.api.Test;

/** Which loaded classes the agent rewrites unasked, since the JVM stops the application for it. */
class RewritingPausesIT {
  @Test
  void aSmallProgramGetsProbesAndTheAgentLeavesItsOwnClassesAlone() throws IOException {
    assertThat(rewrittenBeside(0))
        .contains(Item.class.getName())
        .doesNotContain("io.leakchaser.shaded");
  }

  @Test
  void aProgramWithTooManyClassesForMaxPauseGetsItsFindingWithoutProbes() throws IOException {
    assertThat(rewrittenBeside(20_000))
        .contains(Thread.class.getName())
        .doesNotContain(Item.class.getName());
  }

  /** The JVM's own log of the classes rewritten until a leak was announced. */
  private static String rewrittenBeside(int moreClasses) throws IOException {
    try (Fork server =
        Jvm.running(Crowded.class, Integer.toString(moreClasses))
            .options("interval=300ms", "maxPause=100ms")
            .flags("-Xlog:redefine+class+load:file=rewritten.log")
            .start()) {
      server.awaitOutput("piles up in " + Server.class.getName() + ".leaked");
      return Files.readString(server.finish().folder().resolve("rewritten.log"));
    }
  }
}
