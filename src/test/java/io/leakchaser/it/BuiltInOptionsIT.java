package io.leakchaser.it;

import static org.assertj.core.api.Assertions.assertThat;

import io.leakchaser.it.programs.Obedient;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A linked runtime gives its built-in options to the JVM that reads the dump too. */
class BuiltInOptionsIT {
  @Test
  void aBuiltInCollectorDoesNotStopTheAnalysis(@TempDir Path folder) {
    Path home = folder.resolve("runtime");
    Run jlink =
        Launch.java()
            .with("-XX:TieredStopAtLevel=1", "-m", "jdk.jlink/jdk.tools.jlink.internal.Main")
            .with("--add-modules", "java.instrument,jdk.management", "--output", home)
            .with("--add-options=-XX:+UseParallelGC")
            .run();
    assertThat(jlink.exitCode()).as("%s", jlink).isZero();

    Run run =
        Launch.of(home.resolve("bin/java"))
            .with("-XX:TieredStopAtLevel=1", Launch.agent("auto=off"))
            .program(Obedient.class)
            .run();

    assertThat(run.report().heldBy(Obedient.HOLDER).kind()).isEqualTo("escape");
  }
}
