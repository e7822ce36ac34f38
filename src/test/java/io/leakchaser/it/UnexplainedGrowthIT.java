package io.leakchaser.it;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import io.leakchaser.it.programs.Scattered;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The warning goes by the heap after the first minute, so this takes longer than that. */
class UnexplainedGrowthIT {
  @Test
  void growthInTooManyHoldersToWatchIsNoAllClear(@TempDir Path classes) throws IOException {
    String fields =
        IntStream.range(0, 1_000)
            .mapToObj("public static Object f%d;"::formatted)
            .collect(joining());
    Path source =
        Files.writeString(classes.resolve("Fields.java"), "public class Fields {" + fields + "}");
    Javac.run(List.of(source.toString()));

    Run run =
        Jvm.running(Scattered.class, "Fields")
            .classPath(List.of(classes))
            .timeLimit(Duration.ofMinutes(5))
            .run();

    assertThat(run.report().status()).isEqualTo("partial");
    assertThat(run.report().warningCodes()).containsExactly("unexplained-growth");
    assertThat(run.stderr()).contains("The live heap has risen");
  }
}
