package io.leakchaser.agent.checking;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import io.leakchaser.agent.jvm.Log;
import io.leakchaser.agent.options.Options;
import io.leakchaser.agent.report.ReportJson;
import io.leakchaser.tracker.check.Trigger;
import io.leakchaser.tracker.report.Finding;
import io.leakchaser.tracker.report.Origin;
import io.leakchaser.tracker.report.Report;
import io.leakchaser.tracker.report.Report.Status;
import io.leakchaser.tracker.run.Warnings;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.List;
import java.util.Properties;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class PublisherTest {
  private static final Finding LEAK =
      Finding.builder("1", Finding.LEAK, "a.\"B\"\né").holder("a.C.d").bytes(100).build();

  @TempDir Path folder;

  private final PrintStream standardError = System.err;
  private final ByteArrayOutputStream printed = new ByteArrayOutputStream();
  private final Warnings warnings = new Warnings();
  private Options options;
  private Publisher publisher;

  @BeforeEach
  void start() {
    System.setErr(new PrintStream(printed, true, UTF_8));
    options = Options.parse("log=json,report=" + folder, new Properties(), List.of());
    publisher = new Publisher(warnings, options, new Log(options));
  }

  @AfterEach
  void restore() {
    System.setErr(standardError);
  }

  @Test
  void aFindingIsLoggedAsItComesTurnsUrgentAndIsWithdrawn() {
    publish(Status.COMPLETE, LEAK);
    publish(Status.COMPLETE, LEAK);
    publish(Status.COMPLETE, LEAK.toBuilder().secondsUntilFull(60.0).build());
    publish(Status.COMPLETE);

    List<JsonObject> events =
        printed
            .toString(UTF_8)
            .lines()
            .map(line -> JsonParser.parseString(line).getAsJsonObject())
            .filter(event -> event.getAsJsonObject("Attributes").has("finding"))
            .toList();
    assertThat(events)
        .map(
            event ->
                event.get("SeverityText").getAsString()
                    + " "
                    + event.get("EventName").getAsString())
        .containsExactly(
            "WARN leakchaser.finding", "ERROR leakchaser.finding", "INFO leakchaser.withdrawal");
    assertThat(events)
        .map(
            event ->
                event
                    .getAsJsonObject("Attributes")
                    .getAsJsonObject("finding")
                    .get("class")
                    .getAsString())
        .containsOnly(LEAK.className());
    assertThat(printed.toString(UTF_8)).isASCII();
  }

  @Test
  void itsOwnReportsAreNotKept() {
    publish(Status.COMPLETE, LEAK);
    publisher = new Publisher(warnings, options, new Log(options));
    publish(Status.COMPLETE);

    assertThat(folder.toFile().list()).containsExactlyInAnyOrder("report.json", "report.html");
  }

  @Test
  void theOldestReportsGoAndAUsersFilesStay() throws IOException {
    Path mine = Files.createDirectories(folder.resolve("earlier/mine"));
    for (int i = 0; i < EarlierReports.MOST_KEPT; i++) {
      Path old =
          Files.createDirectory(mine.resolveSibling("20110604T093000Z-" + i))
              .resolve("report.json");
      Files.setLastModifiedTime(Files.writeString(old, "{}"), FileTime.fromMillis(1_000 + i));
    }
    leaveForeignReport(folder);

    Publisher.prepare(options, new Log(options));

    assertThat(folder.resolve("earlier").toFile().list())
        .hasSize(EarlierReports.MOST_KEPT + 1)
        .contains("mine", "20110604T080000Z-_._host-1", "20110604T093000Z-1")
        .doesNotContain("20110604T093000Z-0");
  }

  @Test
  void whatCannotBeReadIsKeptAsItIs() throws IOException {
    Files.writeString(folder.resolve("report.json"), "{\"schema\": 2");

    publish(Status.COMPLETE);

    assertThat(kept())
        .singleElement()
        .satisfies(file -> assertThat(file).hasContent("{\"schema\": 2"));
  }

  @Test
  void anotherJvmsLastCompleteReportIsKeptToo() throws IOException {
    String foreign = leaveForeignReport(Files.createDirectory(folder.resolve("last-complete")));

    publish(Status.COMPLETE);
    publish(Status.PARTIAL);

    assertThat(kept()).singleElement().satisfies(file -> assertThat(file).hasContent(foreign));
  }

  @Test
  void aReportThatCannotBeKeptIsNotReplaced() throws IOException {
    String foreign = leaveForeignReport(folder);
    Files.createFile(folder.resolve("earlier"));

    publish(Status.COMPLETE);

    assertThat(folder.resolve("report.json")).hasContent(foreign);
    assertThat(printed.toString(UTF_8)).contains("report-not-written");
  }

  @Test
  void whatTheLocksHolderWritesMeanwhileIsKept() throws IOException, InterruptedException {
    Thread writer = new Thread(() -> publish(Status.COMPLETE));
    try (FolderLock other = FolderLock.take(folder)) {
      writer.start();
      while (writer.isAlive() && writer.getState() != Thread.State.TIMED_WAITING) {
        Thread.onSpinWait();
      }
      leaveForeignReport(folder);
    }
    writer.join();

    assertThat(kept()).hasSize(1);
  }

  @Test
  void theLockOfAKilledJvmIsBroken() throws IOException {
    Files.setLastModifiedTime(
        Files.createFile(folder.resolve(".report.lock")), FileTime.fromMillis(1_000));

    publish(Status.COMPLETE);

    assertThat(folder.toFile().list()).containsExactlyInAnyOrder("report.json", "report.html");
  }

  private void publish(Status status, Finding... findings) {
    publisher.publish(report(status, findings), Trigger.AUTOMATIC);
  }

  private static Report report(Status status, Finding... findings) {
    return new Report(1, status, List.of(), List.of(findings), List.of(), List.of());
  }

  private static String leaveForeignReport(Path place) throws IOException {
    Origin origin =
        new Origin(null, null, "2011-06-04T09:30:00Z", "../host", 1L, "2011-06-04T08:00:00Z");
    String json = ReportJson.write(report(Status.COMPLETE, LEAK).from(origin));
    Files.writeString(place.resolve("report.json"), json);
    return json;
  }

  private List<Path> kept() throws IOException {
    try (Stream<Path> files = Files.walk(folder.resolve("earlier"))) {
      return files.filter(file -> file.endsWith("report.json")).toList();
    }
  }
}
