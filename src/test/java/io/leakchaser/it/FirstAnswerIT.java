package io.leakchaser.it;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.Gson;
import io.leakchaser.it.JsonReport.Finding;
import io.leakchaser.it.programs.Dumped;
import io.leakchaser.it.programs.Untidy;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** The first finding in an untidy heap is the one to fix. */
class FirstAnswerIT {
  private static final String IN = Untidy.class.getName();

  private static Path earlier;
  private static Path later;

  @BeforeAll
  static void dumpTwice() {
    Path folder = Jvm.running(Untidy.class, "twice").withoutAgent().run().folder();
    earlier = folder.resolve("1.hprof");
    later = folder.resolve("2.hprof");
  }

  @Test
  void ofSeveralThreadsInOneMethodTheOneThatHasMostIsNamedWithItsStack() {
    Finding first = firstAtTheDeath("threads");

    assertThat(first.className()).isEqualTo(Untidy.Line.class.getName());
    assertThat(first.explanation())
        .contains("Thread \"worker-2 \" has 97% of it", IN + ".load(", IN + ".exportAll(")
        .doesNotContain(Dumped.SECRET, "worker-1");
  }

  @Test
  void aBoundedIndexIsNotBlamedForWhatListenersKeep() {
    assertThat(firstAtTheDeath("indexed").holder()).isEqualTo(IN + ".listeners");
  }

  @Test
  void copiesOfAStaticAreAPileOfLoadersHeldByWhatPinsThem() {
    Finding first = firstAtTheDeath("loaders");

    assertThat(first.holder()).isEqualTo(IN + ".filters");
    assertThat(first.explanation()).contains("java.net.URLClassLoader");
    assertThat(first.bytes()).isGreaterThan(20 << 20);
  }

  @Test
  void aBacklogOfFinalizersHasTheClassAndTheBytesThatWait() {
    Finding first = firstAtTheDeath("finalizers");

    assertThat(first.className()).isEqualTo(Untidy.Socket.class.getName());
    assertThat(first.bytes()).isGreaterThan(20 << 20);
    assertThat(first.explanation()).contains("finalize()");
  }

  @Test
  void theAgentSeesSuchABacklogGrow() {
    Run run = Jvm.running(Untidy.class, "some finalizers").flags("-Xmn4m").run();

    assertThat(run.completeReport().findings())
        .singleElement()
        .satisfies(one -> assertThat(one.className()).isEqualTo(Untidy.Socket.class.getName()))
        .satisfies(one -> assertThat(one.bytes()).isGreaterThan(20 << 20));
  }

  @Test
  void aStaticComesBeforeTheVariableThatIsAtWorkOnIt() {
    assertThat(firstAtTheDeath("static").holder()).isEqualTo(IN + ".sessions");
  }

  @Test
  void aListThatIsBeingResizedIsHeldByTheApplicationsMethod() {
    assertThat(firstAtTheDeath("resizing").holder())
        .isEqualTo("a local variable of " + IN + ".collect");
  }

  @Test
  void listsThatGrowInAFewOwnersAreHeldByTheirField() {
    Finding leak = analyze(earlier, later).heldBy(Untidy.Topic.class.getName() + ".messages");

    assertThat(leak.count()).isEqualTo(10_000);
    assertThat(leak.path().toString()).contains("Topic.messages");
  }

  @Test
  void theConstantsOfClassesThatHaveRunMeanwhileHoldNothing() {
    assertThat(Cli.run("analyze", earlier, later, "--format=json").stdout())
        .contains(IN + ".uploads")
        .doesNotContain("\"holder\": \"java.lang.Class\"");
  }

  @Test
  void aListThatHasFilledUpToItsOwnersCapacityIsANote() {
    assertThat(analyze(earlier, later).notes())
        .filteredOn(note -> note.holder().endsWith("Outbox.waiting"))
        .singleElement()
        .matches(note -> note.reason().contains("8,000 of at most 8,000"));
  }

  @Test
  void aFewLargeNewcomersAreToldByBothSizes() {
    Finding first = analyze(earlier, later).findings().get(0);

    assertThat(first.holder()).isEqualTo(IN + ".uploads");
    assertThat(first.explanation()).containsPattern("from 5\\d,\\d{3} to 19,\\d{3},\\d{3} bytes");
  }

  @Test
  void theClassPathGivesBoundsAndCauses() {
    JsonReport report = analyze(earlier, later, "--classpath", Project.locationOf(Untidy.class));

    assertThat(analyze(earlier, later).findings())
        .extracting(Finding::holder)
        .contains(IN + ".pages");
    assertThat(report.notes())
        .filteredOn(note -> note.holder().equals(IN + ".pages"))
        .singleElement()
        .matches(note -> note.reason().contains("10,000 of at most 50,000"));
    JsonReport.Cause cause = report.heldBy(Untidy.Topic.class.getName() + ".messages").cause();
    assertThat(cause.pattern()).isEqualTo("no-removal");
    assertThat(cause.at()).startsWith(IN + ".growBetweenDumps(");
  }

  @Test
  void aClassPathWithAMissingEntryIsRefused() {
    Run run = Cli.run("analyze", later, "--classpath", "missing.jar");

    assertThat(run.exitCode()).isEqualTo(2);
    assertThat(run.stderr()).contains("missing.jar, and there is no such file");
  }

  private static Finding firstAtTheDeath(String way) {
    Run died =
        Jvm.running(Untidy.class, way)
            .withoutAgent()
            .flags("-Xmx32m", "-XX:+UseG1GC", "-XX:+ExitOnOutOfMemoryError")
            .flags("-XX:+HeapDumpOnOutOfMemoryError", "-XX:HeapDumpPath=died.hprof")
            .run();
    return analyze(died.folder().resolve("died.hprof")).findings().get(0);
  }

  private static JsonReport analyze(Object... arguments) {
    Run run =
        Cli.run(
            Stream.concat(Stream.of("analyze", "--format=json"), Stream.of(arguments)).toArray());
    assertThat(run.exitCode()).as("%s", run).isEqualTo(1);
    return new Gson().fromJson(run.stdout(), JsonReport.class);
  }
}
