package io.leakchaser.it;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.acme.shop.JdkShop;
import com.acme.shop.QuietStart;
import com.google.gson.JsonArray;
import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.URLEncoder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import jdk.jfr.consumer.RecordedEvent;
import jdk.jfr.consumer.RecordingFile;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Findings as MBeans, as JFR events and in Prometheus. */
class FleetIT {
  private static final Path SHIPPED = Project.ROOT.resolve("monitoring");
  private static final Path EXPORTER =
      Project.ROOT.resolve("src/integrations/target/dependency/jmx_prometheus_javaagent.jar");

  @Test
  void mbeansFollowTheChecksAndLeaveStartUpToTheApplication() {
    Run run = Jvm.running(QuietStart.class).options("jmx=on", "auto=off").run();

    assertThat(run.completeReport().warnings()).isEmpty();
    assertThat(run.stdout())
        .containsSubsequence(
            "jmx=false",
            "ownLogManager=true",
            "status=unchecked",
            "ASSERTION",
            "beans while kept=1",
            "beans once dropped=0",
            "checks=2",
            "jfr=false");
  }

  @Test
  void aFlightRecordingHasTheCheckAndItsFinding() throws IOException {
    Jvm jvm =
        Jvm.running(JdkShop.class)
            .options("auto=off")
            .flags("-Dleak=true", "-XX:StartFlightRecording=filename=run.jfr");
    try (Shop shop = Shop.open(jvm)) {
      shop.load(3_000);
      Run run = shop.fork().finish();

      JsonReport.Finding finding = run.completeReport().heldBy(Shop.HOLDER);
      List<RecordedEvent> events = RecordingFile.readAllEvents(run.folder().resolve("run.jfr"));
      assertThat(only(events, "io.leakchaser.Finding").getString("id")).isEqualTo(finding.id());
      assertThat(only(events, "io.leakchaser.Finding").getLong("bytes")).isEqualTo(finding.bytes());
      assertThat(only(events, "io.leakchaser.Check").getDuration("took")).isPositive();
    }
  }

  private static RecordedEvent only(List<RecordedEvent> events, String type) {
    List<RecordedEvent> matching =
        events.stream().filter(event -> event.getEventType().getName().equals(type)).toList();
    assertThat(matching).as(type).hasSize(1);
    return matching.get(0);
  }

  @Test
  void theAlertsFireBySeverityAndAnUrgentOneOutlivesItsJvm() {
    Run run =
        Tools.run(
            List.of(
                Tools.installed("promtool"),
                "test",
                "rules",
                SHIPPED.resolve("alerts-test.yml").toString()));

    assertThat(run.exitCode()).as("%s", run).isZero();
  }

  @Test
  void oneQuerySumsAFindingOverTwoJvms(@TempDir Path folder) throws Exception {
    String program = Tools.installed("prometheus");
    int[] ports = freePorts();
    try (Shop first = Shop.open(exporting(ports[1]));
        Shop second = Shop.open(exporting(ports[2]));
        Fork prometheus = startPrometheus(program, folder, ports)) {
      first.load(2_000);
      second.load(3_000);
      JsonReport.Finding one = Tools.check(first).heldBy(Shop.HOLDER);
      JsonReport.Finding other = Tools.check(second).heldBy(Shop.HOLDER);
      assertThat(one.id()).isEqualTo(other.id());
      prometheus.awaitOutput("Server is ready");

      String sum = "sum by (id, holder) (leakchaser_finding_bytes)";
      JsonObject labels = await(ports[0], sum + " == " + (one.bytes() + other.bytes()));

      assertThat(labels.get("id").getAsString()).isEqualTo(one.id());
      assertThat(labels.get("holder").getAsString()).isEqualTo(Shop.HOLDER);
      assertThat(
              await(ports[0], "count by (id) (ALERTS{alertname=~'MemoryLeak.*'})")
                  .get("id")
                  .getAsString())
          .isEqualTo(one.id());
      for (String query :
          List.of(
              "sum(leakchaser_transactions_total) == 5000",
              "sum(leakchaser_finding_severity{severity=~'urgent|steady|slow'}) == 2",
              "sum(leakchaser_finding_pool{pool='heap'}) == 2",
              "sum(leakchaser_checks_total) == 2",
              "sum(leakchaser_findings) == 2",
              "sum(leakchaser_check_incomplete) == 0",
              "sum(leakchaser_finding_objects) > 0",
              "sum(leakchaser_finding_bytes_per_hour) > 0",
              "sum(leakchaser_tracked_objects) > 0",
              "sum(leakchaser_check_seconds_total) > 0",
              "sum(leakchaser_background_cpu_seconds_total) > 0")) {
        await(ports[0], query);
      }
    }
  }

  private static Jvm exporting(int port) {
    return Jvm.running(JdkShop.class)
        .options("jmx=on", "auto=off")
        .flags(
            "-Dleak=true",
            "-javaagent:%s=127.0.0.1:%d:%s"
                .formatted(EXPORTER, port, SHIPPED.resolve("jmx-exporter.yml")));
  }

  private static Fork startPrometheus(String program, Path folder, int[] ports) throws IOException {
    Path configuration =
        Files.writeString(
            folder.resolve("prometheus.yml"),
            """
            global: {scrape_interval: 2s, evaluation_interval: 1s}
            rule_files: ['%s']
            scrape_configs:
              - job_name: shop
                static_configs: [{targets: ['127.0.0.1:%d', '127.0.0.1:%d']}]
            """
                .formatted(SHIPPED.resolve("alerts.yml"), ports[1], ports[2]));
    return Tools.start(
        List.of(
            program,
            "--config.file=" + configuration,
            "--storage.tsdb.path=data",
            "--web.listen-address=127.0.0.1:" + ports[0]));
  }

  /** Waits until the query has one result, and returns its labels. */
  private static JsonObject await(int port, String query) throws Exception {
    Instant limit = Instant.now().plus(Duration.ofMinutes(1));
    while (true) {
      String answer = Shop.get(port, "/api/v1/query?query=" + URLEncoder.encode(query, UTF_8));
      JsonArray results =
          JsonParser.parseString(answer)
              .getAsJsonObject()
              .getAsJsonObject("data")
              .getAsJsonArray("result");
      if (results.size() == 1) {
        return results.get(0).getAsJsonObject().getAsJsonObject("metric");
      }
      assertThat(Instant.now()).as("%s gave %s", query, answer).isBefore(limit);
      Thread.sleep(200);
    }
  }

  private static int[] freePorts() throws IOException {
    InetAddress loopback = InetAddress.getLoopbackAddress();
    try (ServerSocket a = new ServerSocket(0, 1, loopback);
        ServerSocket b = new ServerSocket(0, 1, loopback);
        ServerSocket c = new ServerSocket(0, 1, loopback)) {
      return new int[] {a.getLocalPort(), b.getLocalPort(), c.getLocalPort()};
    }
  }
}
