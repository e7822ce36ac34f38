package io.leakchaser.agent.options;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Properties;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class OptionsTest {
  @TempDir Path folder;

  @Test
  void nothingGivenMeansTheDefaults() {
    assertThat(parse(null, "java.io.tmpdir", "scratch"))
        .isEqualTo(
            new Options(
                List.of(),
                List.of(),
                List.of(),
                null,
                true,
                100,
                false,
                32 << 20,
                Duration.ofSeconds(30),
                true,
                true,
                true,
                Path.of("scratch"),
                8L << 30,
                Duration.ofMinutes(2),
                0,
                true,
                false,
                false,
                null,
                Sampler.AUTO,
                Duration.ofMillis(200),
                false,
                null,
                null,
                false));
  }

  @Test
  void everyOptionReachesItsAccessor() {
    assertThat(
            parse(
                "transaction=a.B#c,share=d.E#f,ignore=g.H.i,report=out,sampling=off,staleness=7,strict=true,memory=1.5g,interval=500ms,auto=no,exitCheck=false,dump=off,dumpDir=dumps,maxDump=2 GiB,timeout=5m,exitCode=3,entryPoints=off,jmx=yes,debug,sampler=Hooks,max-pause=50ms,processLimit=2g,baseline=known.json,log=JSON"))
        .isEqualTo(
            new Options(
                List.of("a.B#c"),
                List.of("d.E#f"),
                List.of("g.H.i"),
                Path.of("out"),
                false,
                7,
                true,
                3L << 29,
                Duration.ofMillis(500),
                false,
                false,
                false,
                Path.of("dumps"),
                2L << 30,
                Duration.ofMinutes(5),
                3,
                false,
                true,
                true,
                null,
                Sampler.HOOKS,
                Duration.ofMillis(50),
                true,
                2L << 30,
                Path.of("known.json"),
                true));
  }

  @Test
  void aListIsRepeatedOrJoined() {
    assertThat(parse("share=a#b; c#d;,share='e#f';\"a#b\"").shares())
        .containsExactly("a#b", "c#d", "e#f");
  }

  @Test
  void theAgentStringWinsOverAPropertyButListsAddUp() {
    Options options =
        parse(
            "staleness=1,staleness=2,share=a#b",
            "leakchaser.staleness",
            "9",
            "leakchaser.share",
            "c#d",
            "LeakChaser.EXIT_CODE",
            "4");

    assertThat(options.staleness()).isEqualTo(2);
    assertThat(options.shares()).containsExactly("c#d", "a#b");
    assertThat(options.exitCode()).isEqualTo(4);
  }

  @Test
  void aRepeatedPropertyAddsUpOnlyIfItIsAList() {
    Properties system = new Properties();
    system.setProperty("leakchaser.ignore", "b");
    system.setProperty("leakchaser.staleness", "2");
    List<String> arguments =
        List.of(
            "-Dleakchaser.ignore=",
            "-Dleakchaser.ignore=a",
            "-Dleakchaser.ignore=b",
            "-Dleakchaser.staleness=1",
            "-Dleakchaser.staleness=2");

    Options options = Options.parse("", system, arguments);

    assertThat(options.ignores()).containsExactly("a", "b");
    assertThat(options.staleness()).isEqualTo(2);
  }

  @Test
  void pathsAreTakenAsTyped() {
    assertThat(parse("report=C:\\Users\\O'Brien\\my logs\\,debug").report())
        .isEqualTo(Path.of("C:\\Users\\O'Brien\\my logs\\"));
    assertThat(parse("report=\"a,b=c\",debug").report()).isEqualTo(Path.of("a,b=c"));
    assertThat(parse("", "leakchaser.report", "a,b;c").report()).isEqualTo(Path.of("a,b;c"));
  }

  @Test
  void pathsExpandTheProcessIdAndTheHomeFolder() {
    assertThat(parse("report=~/r-%p", "user.home", "home").report())
        .isEqualTo(Path.of("home", "r-" + ProcessHandle.current().pid()));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
      transactoin=a#b | unknown option 'transactoin'; did you mean 'transaction'?
      reportDir=x     | unknown option 'reportDir'; did you mean 'report'?
      stale=5         | unknown option 'stale'; did you mean 'staleness'?
      strcit          | unknown option 'strcit'; did you mean 'strict'?
      sampling=offf   | bad value 'offf' for option sampling: expected on or off; did you mean sampling=off?
      staleness=-1    | bad value '-1' for option staleness: expected a whole number from 1 up, as in staleness=100
      exitCode=256    | bad value '256' for option exitCode: expected a whole number from 0 to 255, as in exitCode=1
      memory=32       | bad value '32' for option memory: expected a size of at least 1m, in k, m, g or t, as in memory=32m
      timeout=0       | bad value '0' for option timeout: expected a time above 0, in ms, s, m, h or d, as in timeout=120s
      interval=999999d | bad value '999999d' for option interval: expected a time in ms, s, m, h or d, as in interval=30s
      report=         | no value for option report: expected a folder, as in report=leak-reports
      share           | no value for option share: expected a value, as in share=com.acme.Plans#compile
      report="a,debug | a quote is never closed in report="a,debug
      """)
  void aMistakeIsNamedWithItsRemedy(String agentString, String message) {
    assertThatThrownBy(() -> parse(agentString))
        .isInstanceOf(OptionException.class)
        .hasMessage(message);
  }

  @Test
  void aListJoinedByCommasIsExplained() {
    assertThatThrownBy(() -> parse("share=a.B#c,d.E#f"))
        .hasMessageContainingAll("'d.E#f'", "with ';'");
  }

  @Test
  void aWrongPropertyIsNamedAsAProperty() {
    assertThatThrownBy(() -> parse("", "leakchaser.memroy", "1g"))
        .hasMessage("unknown option '-Dleakchaser.memroy'; did you mean '-Dleakchaser.memory'?");
    assertThatThrownBy(() -> parse("", "leakchaser.memory", "lots"))
        .hasMessageContaining("'lots' for option -Dleakchaser.memory");
  }

  @Test
  void foldersAreCreatedAndLeftEmpty() {
    parse("report=" + folder.resolve("a/b") + ",dumpDir=" + folder.resolve("c")).prepareFolders();

    assertThat(folder.resolve("a/b")).isEmptyDirectory();
    assertThat(folder.resolve("c")).isEmptyDirectory();
  }

  @Test
  void anUnusableFolderIsNamedWithItsOption() throws IOException {
    Path file = Files.createFile(folder.resolve("file"));

    assertThatThrownBy(parse("report=" + file)::prepareFolders)
        .isInstanceOf(OptionException.class)
        .hasMessage("cannot write to the folder '%s' of option report: %s is a file", file, file);
    assertThatThrownBy(parse("dumpDir=" + file.resolve("below"))::prepareFolders)
        .hasMessageContaining("of option dumpDir");
    assertThatCode(parse("dump=off,dumpDir=" + file)::prepareFolders).doesNotThrowAnyException();
  }

  @Test
  void theReferenceListsEveryOption() throws IOException {
    String reference = Files.readString(Path.of("../docs/options.md"));

    assertThat(Option.labels())
        .allSatisfy(label -> assertThat(reference).contains("| `" + label + "="));
  }

  static Options parse(String agentString, String... properties) {
    Properties system = new Properties();
    for (int i = 0; i < properties.length; i += 2) {
      system.setProperty(properties[i], properties[i + 1]);
    }
    return Options.parse(agentString, system, List.of());
  }

  @Test
  void strictSamplesByHooksUnlessTheJvmIsAskedFor() {
    assertThat(parse("strict=true").sampler()).isEqualTo(Sampler.HOOKS);
    assertThat(parse("strict=true").hooksAskedFor()).isFalse();
    assertThat(parse("strict=true,sampler=jvm").sampler()).isEqualTo(Sampler.JVM);
  }
}
