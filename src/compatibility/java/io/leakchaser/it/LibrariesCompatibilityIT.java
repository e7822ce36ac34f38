package io.leakchaser.it;

import static org.assertj.core.api.Assertions.assertThat;

import io.leakchaser.it.guests.EveryJdkClass;
import io.leakchaser.it.guests.PublishedTests;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Rewritten libraries verify, and compute what they did before. */
class LibrariesCompatibilityIT {
  @ParameterizedTest
  @CsvSource({
    "commons-lang3, .*\\.(ArrayUtils|ClassUtils|SerializationUtils|ExceptionUtils|Streams)Test",
    "commons-collections4, .*\\.(CollectionUtils|TreeList|ReferenceMap|PatriciaTrie)Test"
  })
  void publishedTestsGiveTheSameResults(String library, String sample) throws IOException {
    String classes = Launch.SLOW ? ".*Test" : sample;
    Run plain = publishedTests(Launch.java(), library, classes);
    String options = "sampling=off,transaction=org.apache.commons.*Test#test*";
    Run watched = publishedTests(Launch.java().with(Launch.agent(options)), library, classes);

    Set<String> expected = results(plain);
    Set<String> actual = results(watched);
    long passed = expected.stream().filter(line -> line.startsWith("SUCCESSFUL")).count();
    System.out.printf("%s: %,d results, %,d of them passes%n", library, expected.size(), passed);
    assertThat(passed).isGreaterThan(300).isGreaterThan(expected.size() * 9L / 10);
    assertThat(actual.stream().filter(line -> !expected.contains(line))).isEmpty();
    assertThat(actual.size()).isEqualTo(expected.size());
    assertThat(watched.report().transactions()).hasSizeGreaterThan(50);
    assertThat(watched.report().warningCodes()).doesNotContain("internal-error", "rewrite-failed");
  }

  @Test
  void theJdksClassesPassTheVerifierWithTheirHooks() {
    Run run =
        Launch.java()
            .with("-Xverify:all", "--add-modules=ALL-SYSTEM", Launch.agent("sampler=hooks"))
            .program(EveryJdkClass.class)
            .with(Launch.SLOW ? "" : "java.util.")
            .run();
    System.out.print(run.stdout());
    assertThat(run.stdout()).matches("[0-9]{4,} classes verified\\R");
    assertThat(run.completeReport().warningCodes()).doesNotContain("rewrite-failed");
  }

  private static Run publishedTests(Launch launch, String library, String classes) {
    Path tests = Jars.copied(library + "-tests");
    List<Path> jars = new ArrayList<>(List.of(tests));
    Stream.of("lang3", "collections4", "text", "io", "codec")
        .forEach(name -> jars.add(Jars.copied("commons-" + name)));
    jars.addAll(List.of(Jars.copied("junit-pioneer"), Jars.copied("easymock")));
    jars.addAll(Jars.named("junit-", "opentest4j", "apiguardian", "byte-buddy-1", "objenesis"));
    // Their own builds open these packages too.
    Stream.of("lang", "lang.reflect", "util", "time", "time.chrono")
        .forEach(name -> launch.with("--add-opens=java.base/java." + name + "=ALL-UNNAMED"));
    return launch.with("-Xmx2g").program(PublishedTests.class, jars).with(tests, classes).run();
  }

  private static Set<String> results(Run run) throws IOException {
    assertThat(run.exitCode()).as("%s", run).isZero();
    return new HashSet<>(Files.readAllLines(run.folder().resolve("results.txt")));
  }
}
