package io.leakchaser.it;

import static org.assertj.core.api.Assertions.assertThat;

import io.leakchaser.it.guests.BootApplication;
import io.leakchaser.it.guests.GreeterBundle;
import io.leakchaser.it.guests.Http;
import io.leakchaser.it.guests.OsgiHost;
import io.leakchaser.it.guests.Redeployments;
import io.leakchaser.it.guests.VisitServlet;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.spi.ToolProvider;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.api.io.TempDir;

/** Class loaders that hide the agent from the application, and that come and go. */
class ContainersCompatibilityIT {
  @TempDir Path folder;

  @Test
  void tomcatsRedeployedApplicationsAllDie() throws IOException {
    for (Class<?> type : VisitServlet.class.getNestMembers()) {
      Path file = folder.resolve("WEB-INF/classes").resolve(Jars.entryOf(type));
      Files.createDirectories(file.getParent());
      Files.write(file, Jars.bytesOf(type));
    }
    Path lib = Files.createDirectory(folder.resolve("WEB-INF/lib"));
    Files.copy(Project.API_JAR, lib.resolve("api.jar"));
    int times = Launch.SLOW ? 100 : 10;
    Run run =
        Launch.java()
            .with(Launch.agent("exitCheck=off"))
            .program(Redeployments.class, Jars.named("tomcat-embed-core", "jakarta.annotation"))
            .with(folder, times)
            .run();
    assertThat(run.stdout().lines())
        .as("%s", run)
        .containsExactly("found", "found", times + " of " + times + " loaders died");
    assertThat(run.completeReport().warningCodes()).doesNotContain("rewrite-failed");
  }

  @Test
  void anOsgiBundleIsCheckedAndDiesWhenUninstalled() throws IOException {
    Path bundle =
        Jars.write(
            folder.resolve("bundle.jar"),
            Map.of(
                "Bundle-ManifestVersion", "2",
                "Bundle-SymbolicName", "greeter",
                "Bundle-Activator", GreeterBundle.class.getName(),
                "Bundle-ClassPath", ".,api.jar",
                "Import-Package", "org.osgi.framework"),
            Map.of(
                Jars.entryOf(GreeterBundle.class),
                Jars.bytesOf(GreeterBundle.class),
                "api.jar",
                Files.readAllBytes(Project.API_JAR)));
    Run run =
        Launch.java()
            .with(Launch.agent("exitCheck=off"))
            .program(OsgiHost.class, Jars.named("org.apache.felix"))
            .with(bundle.toUri())
            .run();
    assertThat(run.stdout().lines())
        .as("%s", run)
        .containsExactly(GreeterBundle.class.getName() + ".greetings", "1 of 1 loaders died");
    assertThat(run.completeReport().warnings()).isEmpty();
  }

  @Test
  @EnabledIfSystemProperty(named = "slow", matches = ".*")
  void aSpringBootFatJarServesAndItsLeakIsFound() throws IOException {
    Run run = Launch.java().with(Launch.agent("exitCheck=off"), "-jar", fatJar()).run();
    assertThat(run.stdout()).as("%s", run).contains("2000 orders, complete");
    assertThat(run.completeReport().findings())
        .extracting(JsonReport.Finding::holder)
        .containsExactly(BootApplication.class.getName() + ".audit");
    assertThat(run.report().warnings()).isEmpty();
  }

  private Path fatJar() throws IOException {
    Map<String, byte[]> entries = new TreeMap<>();
    try (ZipFile loader = new ZipFile(Jars.copied("spring-boot-loader").toFile())) {
      for (ZipEntry entry : loader.stream().toList()) {
        if (entry.getName().matches("org/.*|META-INF/services/.*")) {
          entries.put(entry.getName(), loader.getInputStream(entry).readAllBytes());
        }
      }
    }
    entries.put("BOOT-INF/classes/", new byte[0]);
    for (Class<?> type : List.of(BootApplication.class, Http.class)) {
      entries.put("BOOT-INF/classes/" + Jars.entryOf(type), Jars.bytesOf(type));
    }
    String libraries =
        "leakchaser-api spring- tomcat- jakarta. jackson- micrometer- commons-logging logback-"
            + " slf4j-api snakeyaml jspecify";
    for (Path jar : Jars.named(libraries.split(" "))) {
      entries.put("BOOT-INF/lib/" + jar.getFileName(), Files.readAllBytes(jar));
    }
    return Jars.write(
        folder.resolve("service.jar"),
        Map.of(
            "Main-Class",
            "org.springframework.boot.loader.launch.JarLauncher",
            "Start-Class",
            BootApplication.class.getName()),
        entries);
  }

  @Test
  void aNamedModuleIsCheckedAndTheJdkStaysClosedToIt() throws IOException {
    Path descriptor =
        Files.writeString(
            folder.resolve("module-info.java"), "module shop { requires io.leakchaser; }");
    Path main =
        Files.writeString(
            folder.resolve("Main.java"),
            """
            package shop;
            public class Main {
              static Object kept;
              @io.leakchaser.Transaction(mode = io.leakchaser.Mode.CHECK)
              static void serve() { kept = new Main(); }
              public static void main(String[] args) {
                serve();
                Module base = Object.class.getModule();
                System.out.print(base.isOpen("java.lang", Main.class.getModule())
                    || base.isOpen("java.lang", ClassLoader.getSystemClassLoader().getUnnamedModule()));
              }
            }
            """);
    Path classes = folder.resolve("shop");
    String[] compile = {
      "--release=17", "-p", Project.API_JAR + "", "-d", classes + "", descriptor + "", main + ""
    };
    assertThat(ToolProvider.findFirst("javac").orElseThrow().run(System.out, System.err, compile))
        .isZero();
    String modulePath = Launch.pathOf(List.of(classes, Project.API_JAR));
    Run run = Launch.java().with(Launch.agent(""), "-p", modulePath, "-m", "shop/shop.Main").run();
    assertThat(run.completeReport().heldBy("shop.Main.kept").count()).isOne();
    assertThat(run.stdout()).isEqualTo("false");
  }
}
