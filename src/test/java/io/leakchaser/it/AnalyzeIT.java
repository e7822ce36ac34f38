package io.leakchaser.it;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.Gson;
import io.leakchaser.it.programs.Dumped;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The analyze command, on the dumps of a JVM that had no agent. */
class AnalyzeIT {
  private static final String PROGRAM = Dumped.class.getName();
  private static final String SESSIONS = PROGRAM + ".sessions";

  @TempDir static Path scratch;
  @TempDir Path folder;

  private static Path earlier;
  private static Path later;
  private static Run one;
  private static Run two;

  @BeforeAll
  static void dump() throws IOException {
    Run program =
        Jvm.running(Dumped.class, "twice", Dumped.SECRET).withoutAgent().flags("-Xmn256m").run();
    assertThat(program.exitCode()).as("%s", program).isZero();
    earlier = program.folder().resolve("earlier.hprof");
    later = program.folder().resolve("later.hprof");
    one = analyze(later, "--format=json");
    two = analyze(earlier, later, "--format=json");
  }

  @Test
  void oneDumpGivesItsHoldersBySize() {
    JsonReport report = json(one);

    assertThat(report.status()).isEqualTo("complete");
    assertThat(report.findings()).allMatch(finding -> finding.kind().equals("accumulation"));
    assertThat(report.findings().get(0).holder()).isEqualTo(SESSIONS);
    assertThat(report.heldBy(SESSIONS).className()).isEqualTo(Dumped.Session.class.getName());
    assertThat(report.heldBy(SESSIONS).count()).isEqualTo(2 * Dumped.ROUND);
    assertThat(report.heldBy(SESSIONS).bytes() / (2 * Dumped.ROUND)).isBetween(2_100L, 2_250L);
    assertThat(report.heldBy(PROGRAM + ".table").bytes()).isBetween(3L << 20, (3L << 20) + 24);
    assertThat(
            Stream.concat(report.findings().stream(), report.notes().stream())
                .map(JsonReport.Finding::bytes)
                .toList())
        .isSortedAccordingTo(Comparator.reverseOrder());
    assertThat(one.stdout()).contains("is bounded: it holds 4,000 of at most 20,000");
  }

  @Test
  void objectsInTwoContainersAreOneFindingThatRetainsThem() {
    assertThat(json(one).findings())
        .filteredOn(finding -> finding.holder().startsWith(PROGRAM + ".orders"))
        .singleElement()
        .satisfies(
            finding -> assertThat(finding.bytes() / (2 * Dumped.ROUND)).isBetween(1_030L, 1_150L));
  }

  @Test
  void twoDumpsGiveWhatGrewInEitherOrder() throws IOException {
    JsonReport report = json(two);

    assertThat(report.findings()).allMatch(finding -> finding.kind().equals("leak"));
    assertThat(report.findings().stream().map(finding -> finding.holder().replace("ById", "")))
        .containsExactly(SESSIONS, PROGRAM + ".orders", PROGRAM + ".unpurged", "java.lang.Thread");
    assertThat(report.heldBy("java.lang.Thread").count()).isEqualTo(2 * Dumped.THREADS);
    assertThat(analyze(later, earlier, "--format=json").stdout()).isEqualTo(two.stdout());
  }

  @Test
  void whatIsLevelBoundedSetUpOnceOrAboutToBeDroppedIsANote() {
    assertThat(reasonOf(".table")).contains("has not risen");
    assertThat(reasonOf(".setUpLate")).contains("set up once");
    assertThat(reasonOf(".soft")).contains("only softly");
    assertThat(reasonOf(".bounded")).contains("4,000 of at most 20,000");
    assertThat(reasonOf(".purged")).contains("none was seen to stay once it was dead");
  }

  @Test
  void aContainerThatGotAnotherHolderHasNotGrown() {
    assertThat(json(two).findings()).noneMatch(finding -> finding.holder().endsWith(".lent"));
  }

  private static String reasonOf(String field) {
    return json(two).notes().stream()
        .filter(note -> note.holder().equals(PROGRAM + field))
        .map(JsonReport.Finding::reason)
        .collect(Collectors.joining());
  }

  @Test
  void aBugHasTheIdThatTheAgentGivesIt() throws IOException {
    Run live = Jvm.running(Dumped.class, "leak").options("transaction=" + PROGRAM + "#login").run();
    String id = live.completeReport().heldBy(SESSIONS).id();

    assertThat(json(one).heldBy(SESSIONS).id()).isEqualTo(id);
    assertThat(json(two).heldBy(SESSIONS).id()).isEqualTo(id);
    assertThat(analyze(earlier, later, "--ignore", id).stdout())
        .contains("NOTE " + id)
        .doesNotContain("LEAK " + id);
  }

  @Test
  void noDataOfTheApplicationIsReportedAndNoScratchFileIsLeft() {
    assertThat(one.stdout() + two.stdout()).contains(PROGRAM).doesNotContain(Dumped.SECRET);
    assertThat(scratch).isEmptyDirectory();
  }

  @Test
  void deadObjectsDoNotCountAndAnyNameWillDo() throws IOException {
    Run run = analyze(later.resolveSibling("with garbage"));

    assertThat(run.stdout())
        .contains(PROGRAM + ".table", "with no strong path")
        .doesNotContain("Session");
  }

  @Test
  void aCompressedDumpGivesTheSameFindings() throws IOException {
    Path packed = folder.resolve("dump.bin");
    byte[] bytes = Files.readAllBytes(later);
    // HotSpot compresses each megabyte by itself.
    for (int at = 0; at < bytes.length; at += 1 << 20) {
      try (OutputStream out =
          new GZIPOutputStream(
              Files.newOutputStream(
                  packed, StandardOpenOption.CREATE, StandardOpenOption.APPEND))) {
        out.write(bytes, at, Math.min(1 << 20, bytes.length - at));
      }
    }

    assertThat(json(analyze(packed, "-f", "JSON"))).isEqualTo(json(one));
  }

  @Test
  void aDumpThatWasCutShortIsPartial() throws IOException {
    byte[] bytes = Files.readAllBytes(later);
    Path cut =
        Files.write(folder.resolve("cut.hprof"), Arrays.copyOf(bytes, bytes.length * 9 / 10));

    JsonReport report = json(analyze(cut, "--format=json"));

    assertThat(report.status()).isEqualTo("partial");
    assertThat(report.warningCodes()).containsExactly("dump-truncated");
    assertThat(report.findings())
        .anyMatch(finding -> finding.className().equals(Dumped.Session.class.getName()));
  }

  @Test
  void theDumpOfAFullHeapNamesTheHolderAndTheThrower() throws IOException {
    Run program =
        Jvm.running(Dumped.class, "fill")
            .withoutAgent()
            .flags("-Xmx24m", "-XX:+HeapDumpOnOutOfMemoryError", "-XX:HeapDumpPath=full.hprof")
            .run();

    assertThat(analyze(program.folder().resolve("full.hprof")).stdout())
        .containsSubsequence(
            "OutOfMemoryError in thread \"main\"",
            "Dumped.fill(",
            "ACCUMULATION",
            "Session accumulates in " + SESSIONS,
            "add --ignore=" + SESSIONS);
  }

  @Test
  void anotherFileGetsOneLineThatNamesTheCause() throws IOException {
    assertRefused(analyze(Project.API_JAR), "it is a zip archive");
    assertRefused(
        analyze(later, Files.writeString(folder.resolve("log"), "text")),
        "does not start with JAVA PROFILE");
    assertRefused(analyze(folder.resolve("missing")), "there is no file");
    assertRefused(leakchaser(List.of("report", later.toString())), "Try: analyze");
  }

  private static void assertRefused(Run run, String cause) {
    assertThat(run.exitCode()).as("%s", run).isEqualTo(2);
    assertThat(run.stdout()).isEmpty();
    assertThat(run.stderr()).contains(cause).hasLineCount(1);
  }

  private static JsonReport json(Run run) {
    assertThat(run.exitCode()).as("%s", run).isEqualTo(1);
    return new Gson().fromJson(run.stdout(), JsonReport.class);
  }

  private static Run analyze(Object... arguments) throws IOException {
    return leakchaser(
        Stream.concat(Stream.of("analyze", "--scratch", scratch), Stream.of(arguments))
            .map(Object::toString)
            .toList());
  }

  private static Run leakchaser(List<String> arguments) throws IOException {
    List<String> command = new ArrayList<>();
    command.add(Project.JDK.resolve("bin/java").toString());
    command.addAll(
        List.of("-Xmx64m", "-XX:TieredStopAtLevel=1", "-jar", Project.AGENT_JAR.toString()));
    command.addAll(arguments);
    Path folder = Files.createTempDirectory(Project.FORKS, "analyze-");
    try (Fork fork = new Fork(command, folder, Duration.ofMinutes(2))) {
      return fork.finish();
    }
  }
}
