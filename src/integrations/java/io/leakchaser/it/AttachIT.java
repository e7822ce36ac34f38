package io.leakchaser.it;

import static io.leakchaser.it.Tools.leakchaser;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.acme.shop.JdkShop;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The engineer on call, with a JVM that cannot be restarted. */
class AttachIT {
  private static Jvm plain() {
    return Jvm.running(JdkShop.class).withoutAgent();
  }

  @Test
  void attachesChecksStopsAndAttachesAgain() {
    // Soft references would keep the agent's classes until memory is short.
    try (Shop shop = Shop.open(plain().flags("-Dleak=true", "-XX:SoftRefLRUPolicyMSPerMB=0"))) {
      shop.load(100);
      assertRefused(leakchaser("check", shop.pid()), "the agent is not running");
      assertRefused(leakchaser("attach", shop.pid(), "reprot=x"), "did you mean 'report'?");

      assertSucceeded(leakchaser("attach", shop.pid(), "report=report", "jmx=on"));
      assertRefused(leakchaser("attach", shop.pid()), "already running");
      assertSucceeded(leakchaser("check", shop.pid()));
      assertLeakIsFound(shop);

      shop.fork().send("remember");
      shop.fork().awaitOutput("remembered");
      assertSucceeded(leakchaser("stop", shop.pid()));
      shop.fork().send("inspect");
      shop.fork().awaitOutput("inspected");
      assertThat(shop.fork().stdout()).contains("threads=[] collected=true");
      assertRefused(leakchaser("stop", shop.pid()), "the agent is not running");

      shop.load(100);
      assertSucceeded(leakchaser("attach", shop.pid(), "report=report,jmx=on"));
      assertLeakIsFound(shop);

      Run server = shop.fork().finish();
      assertThat(server.completeReport().warnings()).isEmpty();
      assertThat(server.stdout()).doesNotContain("LEAK", "LeakChaser");
    }
  }

  private static void assertLeakIsFound(Shop shop) {
    shop.load(3_000);
    Run check = leakchaser("check", shop.pid());
    assertThat(check.exitCode()).as("%s", check).isEqualTo(1);
    assertThat(check.stdout()).contains("piles up in " + Shop.HOLDER, "JdkShop#handle");
  }

  @Test
  void attachesToAJvmThatWasStartedWithNoFlags() {
    try (Shop shop = Shop.open(plain().withNoFlags())) {
      assertSucceeded(leakchaser("attach", shop.pid()));
      shop.load(100);
      assertSucceeded(leakchaser("check", shop.pid()));
    }
  }

  @Test
  void ofTwoAttachesAtOnceOneSucceeds() {
    try (Shop shop = Shop.open(plain())) {
      // Once the JVM listens, a pause of it has both commands queue up and then take turns.
      assertRefused(leakchaser("stop", shop.pid()), "the agent is not running");
      Tools.run(List.of(Tools.installed("kill"), "-STOP", shop.pid()));
      List<String> attach = Tools.leakchaserCommand(Project.AGENT_JAR, "attach", shop.pid());
      try (Fork first = Tools.start(attach);
          Fork second = Tools.start(attach)) {
        first.awaitOutput("connecting to JVM");
        second.awaitOutput("connecting to JVM");
        Tools.run(List.of(Tools.installed("kill"), "-CONT", shop.pid()));

        assertThat(List.of(first.finish(), second.finish()))
            .satisfiesExactlyInAnyOrder(
                AttachIT::assertSucceeded, run -> assertRefused(run, "already running"));
      }
    }
  }

  @Test
  void stopsAnAgentThatStartedWithTheJvm() {
    try (Shop shop = Shop.open(Jvm.running(JdkShop.class).flags("-Dleak=true"))) {
      assertSucceeded(leakchaser("stop", shop.pid()));
      shop.load(1_000);

      Run server = shop.fork().finish();

      assertThat(server.exitCode()).isZero();
      assertThat(server.stderr()).doesNotContain("LeakChaser");
    }
  }

  @Test
  void aCheckThatCouldNotSeeEverythingExitsWithTwo() {
    Jvm jvm = Jvm.running(JdkShop.class).options("timeout=1ms");
    try (Shop shop = Shop.open(jvm)) {
      shop.load(100);
      Run check = leakchaser("check", shop.pid());

      assertThat(check.exitCode()).as("%s", check).isEqualTo(2);
      assertThat(check.stdout()).contains("[timeout]");
    }
  }

  @Test
  void aProcessThatIsNoJvmIsLeftAlone() {
    String pid;
    try (Fork cat = Tools.start(List.of(Tools.installed("cat")))) {
      pid = Long.toString(cat.pid());
      assertRefused(leakchaser("attach", pid), "is not a");
      assertThat(cat.finish().exitCode()).isZero();
    }
    assertRefused(leakchaser("check", pid), "there is no process " + pid);
    assertRefused(leakchaser("check", "tomcat"), "'tomcat' is not a process id");
  }

  @Test
  void disabledAttachIsNamed() {
    try (Shop shop = Shop.open(plain().flags("-XX:+DisableAttachMechanism"))) {
      assertRefused(leakchaser("attach", shop.pid()), "-XX:+DisableAttachMechanism");
    }
  }

  @Test
  void forbiddenAgentLoadingIsNamed() {
    try (Shop shop = Shop.open(plain().flags("-XX:-EnableDynamicAgentLoading"))) {
      assertRefused(leakchaser("attach", shop.pid()), "-XX:+EnableDynamicAgentLoading");
    }
  }

  @Test
  void anotherUsersJvmIsNamed(@TempDir Path folder) throws IOException {
    assumeTrue(System.getProperty("user.name").equals("root"), "Only root can be a second user");
    Files.setPosixFilePermissions(folder, PosixFilePermissions.fromString("rwxr-xr-x"));
    Path jar = Files.copy(Project.AGENT_JAR, folder.resolve("agent.jar"));
    try (Shop shop = Shop.open(plain())) {
      List<String> command = new ArrayList<>(List.of(Tools.installed("setpriv"), "--reuid=nobody"));
      command.addAll(List.of("env", "--chdir=" + folder));
      command.addAll(Tools.leakchaserCommand(jar, "attach", shop.pid()));

      assertRefused(Tools.run(command), "belongs to the user root");
    }
  }

  @Test
  void aJvmWithACapabilityIsReachedThoughItsMapsAreClosed(@TempDir Path folder) throws IOException {
    assumeTrue(System.getProperty("user.name").equals("root"), "Only root can give a capability");
    Files.setPosixFilePermissions(folder, PosixFilePermissions.fromString("rwxrwxrwx"));
    Path jar = Files.copy(Project.AGENT_JAR, folder.resolve("agent.jar"));
    Files.writeString(
        folder.resolve("Idle.java"),
        "class Idle { public static void main(String[] a) throws Exception {"
            + " System.out.println(\"idle\"); System.in.read(); } }");
    List<String> asNobody = List.of(Tools.installed("setpriv"), "--reuid=nobody");
    List<String> inFolder = List.of("env", "--chdir=" + folder);
    List<String> server = new ArrayList<>(asNobody);
    server.addAll(List.of("--inh-caps=+net_bind_service", "--ambient-caps=+net_bind_service"));
    server.addAll(inFolder);
    List<String> trial = Stream.concat(server.stream(), Stream.of("true")).toList();
    assumeTrue(Tools.run(trial).exitCode() == 0, "This root has no capability to give");
    server.addAll(List.of(Project.JDK.resolve("bin/java").toString(), "Idle.java"));
    try (Fork idle = Tools.start(server)) {
      idle.awaitOutput("idle");
      List<String> command = new ArrayList<>(asNobody);
      command.addAll(inFolder);
      command.addAll(Tools.leakchaserCommand(jar, "attach", "" + idle.pid(), "exitCheck=off"));

      assertSucceeded(Tools.run(command));
    }
  }

  @Test
  void aSlowCommandSaysWhatItWaitsFor() {
    try (Shop shop = Shop.open(plain())) {
      Tools.run(List.of(Tools.installed("kill"), "-STOP", shop.pid()));
      try (Fork attach =
          Tools.start(Tools.leakchaserCommand(Project.AGENT_JAR, "attach", shop.pid()))) {
        attach.awaitOutput("LeakChaser: connecting to JVM " + shop.pid());
        Tools.run(List.of(Tools.installed("kill"), "-CONT", shop.pid()));

        assertSucceeded(attach.finish());
      }
    }
  }

  @Test
  void givesHelpAndItsVersion() {
    assertThat(leakchaser("--help").stdout()).contains("attach", "check", "stop", "report");
    assertThat(leakchaser("--version").stdout()).containsPattern("^LeakChaser \\d+\\.\\d+");
    assertRefused(leakchaser(), "Usage:");
  }

  private static void assertSucceeded(Run run) {
    assertThat(run.exitCode()).as("%s", run).isZero();
    assertThat(run.stderr().lines()).allMatch(line -> line.matches("LeakChaser: .* \\(\\d+ s\\)"));
  }

  static void assertRefused(Run run, String cause) {
    assertThat(run.exitCode()).as("%s", run).isEqualTo(2);
    assertThat(run.stderr()).contains(cause).doesNotContain("\tat ");
    assertThat(run.stdout()).isEmpty();
  }
}
