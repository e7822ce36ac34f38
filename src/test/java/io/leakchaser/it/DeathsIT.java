package io.leakchaser.it;

import static org.assertj.core.api.Assertions.assertThat;

import io.leakchaser.it.programs.Dumped;
import io.leakchaser.it.programs.Dying;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;

/** What analyze says first of a dump that an OutOfMemoryError caused. */
class DeathsIT {
  private static final String PROGRAM = Dying.class.getName();
  private static final String THROWN = "OutOfMemoryError in thread \"GET \": ";

  @Test
  void aFullHeapHasItsRecursionFoldedAndNoAdviceThatNeedsTheProcess() {
    Path dump = dumpOf("recursion");

    assertThat(Cli.run("analyze", dump).stdout())
        .startsWith(THROWN + "the heap ran out\n    " + PROGRAM + ".descend(")
        .containsSubsequence(
            "... 1,999 frames that repeat those above",
            PROGRAM + ".main(",
            "of the heap's 32 MB were in use",
            "byte[] accumulates in " + PROGRAM + ".kept");
    assertThat(Cli.run("analyze", dump, "--format=html").stdout())
        .containsSubsequence("the heap ran out</h1>", "repeat those above", "raise -Xmx")
        .doesNotContain("another dump", Dumped.SECRET);
  }

  @Test
  void oneHugeArrayIsNamedAndNoHolderIsBlamed() {
    assertThat(Cli.run("analyze", dumpOf("array")).stdout())
        .startsWith(THROWN + "one allocation was too large for the heap\n    " + PROGRAM + ".main(")
        .doesNotContain("ACCUMULATION");
  }

  @Test
  void soItIsWhereTheDumpDoesNotTellTheHeapsMaximum() {
    assertThat(Cli.run("analyze", dumpOf("array", "-XX:MaxDirectMemorySize=1m")).stdout())
        .contains("one allocation was too large", "does not tell the heap's maximum")
        .doesNotContain("ACCUMULATION");
  }

  @Test
  void aDeathOfMetaspaceShowsWhatPinsTheLoaders() {
    assertThat(Cli.run("analyze", dumpOf("classes", "-XX:MaxMetaspaceSize=6m")).stdout())
        .startsWith(THROWN + "Metaspace ran out")
        .containsOnlyOnce("ACCUMULATION")
        .containsSubsequence(
            "accumulates in " + PROGRAM + ".kept",
            "Class loaders:",
            "java.net.URLClassLoader",
            "static " + PROGRAM + ".kept");
  }

  private static Path dumpOf(String way, String... flags) {
    return Jvm.running(Dying.class, way)
        .withoutAgent()
        .flags("-Xmx32m", "-XX:+UseG1GC", "-XX:+ExitOnOutOfMemoryError")
        .flags("-XX:+HeapDumpOnOutOfMemoryError", "-XX:HeapDumpPath=died.hprof")
        .flags(flags)
        .run()
        .folder()
        .resolve("died.hprof");
  }
}
