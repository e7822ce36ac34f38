package io.leakchaser.it;

import static org.assertj.core.api.Assertions.assertThat;

import com.github.luben.zstd.Zstd;
import io.leakchaser.it.NativeFindings.Finding;
import java.io.File;
import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Runs the examples in examples/models, as docs/models.md describes them. */
class ModelsIT {
  @TempDir static Path classes;

  @BeforeAll
  static void compileTheExamples() throws IOException {
    try (Stream<Path> folders = Files.list(Project.ROOT.resolve("examples/models"))) {
      for (Path folder : folders.toList()) {
        compile(folder);
      }
    }
  }

  @Test
  void aModelSuppliesTheBodyOfAJdkMethod() throws Exception {
    Run run = example("Today").options(models("date-text")).run();

    assertThat(run.stdout()).isEqualToIgnoringNewLines("some time after 1970, says the model");
  }

  @Test
  void modelsAndPeersMayComeInJars() throws Exception {
    Run run =
        example("Today").options("models=" + jar("date-native"), "peers=" + jar("date-peer")).run();

    assertThat(run.stdout()).containsPattern("\\d{13} ms after 1970, says the peer");
  }

  @Test
  void aModelSuppliesTheBodyOfAConstructor(@TempDir Path sources) throws Exception {
    Path frozen = Files.createDirectory(sources.resolve("frozen"));
    Files.writeString(
        frozen.resolve("Frozen.java"),
        """
        @io.leakchaser.model.Model("java.util.Date")
        class Frozen {
          private transient long fastTime;

          Frozen() {
            fastTime = 42;
          }

          public String toString() {
            return Long.toString(fastTime);
          }
        }
        """);
    compile(frozen);

    assertThat(example("Today").options(models("frozen")).run().stdout())
        .isEqualToIgnoringNewLines("42");
  }

  @Test
  void aPeerImplementsAModelledNativeMethod() throws Exception {
    Run run = example("Today").options(models("date-native"), peers("date-peer")).run();

    assertThat(run.stdout()).containsPattern("\\d{13} ms after 1970, says the peer");
  }

  @Test
  void aModelledNativeMethodWithNoPeerIsUnsatisfied() throws Exception {
    Run run = example("Today").options(models("date-native")).run();

    assertThat(run.stderr()).contains("UnsatisfiedLinkError: java.util.Date.toString() (no peer)");
  }

  @Test
  void aMethodThatMatchesNothingStopsTheJvmAndListsTheCandidates(@TempDir Path sources)
      throws Exception {
    Path wrong = Files.createDirectory(sources.resolve("wrong"));
    Files.writeString(
        wrong.resolve("Wrong.java"),
        "@io.leakchaser.model.Model(\"java.util.Date\") class Wrong { void setTime(int time) {} }");
    compile(wrong);

    Run run = example("Today").options(models("wrong")).run();

    assertThat(run.exitCode()).isEqualTo(2);
    assertThat(run.stderr())
        .contains("void setTime(int), which matches nothing. Candidates: void setTime(long)");
  }

  @Test
  void codeWhoseLibraryIsMissingIsLeakTestedThroughPeers() throws Exception {
    String[] options = {models("scanner-model"), peers("scanner-peer"), "sampling=off"};

    NativeFindings leaks = NativeFindings.of(example("Scans").options(options).run());
    Run fixed = example("Scans", "fixed").options(options).run();

    // The peer's own map grows too, and is not tracked.
    assertThat(leaks.findings()).extracting(Finding::kind).containsExactly("native-leak");
    assertThat(leaks.madeIn("scan").offHeap().handles()).isEqualTo(500);
    assertThat(fixed.completeReport().findings()).isEmpty();
    assertThat(fixed.stdout()).contains("ink: 22500");
  }

  @Test
  void aModelOfZstdFindsContextsThatAreNeverClosed() throws Exception {
    Run leaky = example("Archives").libraries(Zstd.class).options(models("zstd-model")).run();
    Run fixed =
        example("Archives", "fixed").libraries(Zstd.class).options(models("zstd-model")).run();

    assertThat(NativeFindings.of(leaky).madeIn("store").offHeap().handles()).isEqualTo(1_000);
    assertThat(fixed.completeReport().findings()).isEmpty();
    assertThat(fixed.stdout()).startsWith("stored: ").isEqualTo(leaky.stdout());
  }

  private static Jvm example(String name, String... arguments) throws Exception {
    URL[] path = {classes.resolve("programs").toUri().toURL()};
    try (URLClassLoader loader = new URLClassLoader(path)) {
      return Jvm.running(loader.loadClass(name), arguments);
    }
  }

  private static String models(String name) {
    return "models=" + classes.resolve(name);
  }

  private static String jar(String name) {
    String jar = classes.resolve(name + ".jar").toString();
    var tool = java.util.spi.ToolProvider.findFirst("jar").orElseThrow();
    assertThat(
            tool.run(
                System.out, System.err, "cf", jar, "-C", classes.resolve(name).toString(), "."))
        .isZero();
    return jar;
  }

  private static String peers(String name) {
    return "peers=" + classes.resolve(name);
  }

  private static void compile(Path folder) throws IOException {
    String output = classes.resolve(folder.getFileName().toString()).toString();
    String path = Project.API_JAR + File.pathSeparator + Project.locationOf(Zstd.class);
    List<String> arguments = new ArrayList<>(List.of("-d", output, "-cp", path));
    if (Files.isDirectory(folder.resolve("java"))) {
      arguments.addAll(List.of("--patch-module", "java.base=" + folder));
    }
    try (Stream<Path> files = Files.walk(folder)) {
      files.map(Path::toString).filter(file -> file.endsWith(".java")).forEach(arguments::add);
    }
    Javac.run(arguments);
  }
}
