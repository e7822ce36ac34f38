package io.leakchaser.instrumentation.causes;

import static org.assertj.core.api.Assertions.assertThat;

import io.leakchaser.hook.LeakChaserCounters;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.jar.JarOutputStream;
import java.util.jar.Manifest;
import java.util.stream.Stream;
import org.jacoco.agent.rt.RT;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.objectweb.asm.Type;

/** Makes inquiries in a JVM of their own, which verifies the JDK's classes too. */
class InquiryTest {
  @TempDir private static Path folder;
  private static List<String> output;

  static List<String> inquiries() {
    return Stream.concat(
            InquiringJvm.samples().map(Class::getSimpleName).sorted(), InquiringJvm.CHECKS.stream())
        .toList();
  }

  @BeforeAll
  static void runAll() throws Exception {
    Manifest manifest = new Manifest();
    manifest.getMainAttributes().putValue("Manifest-Version", "1.0");
    manifest.getMainAttributes().putValue("Premain-Class", InquiringJvm.class.getName());
    manifest.getMainAttributes().putValue("Can-Retransform-Classes", "true");
    new JarOutputStream(Files.newOutputStream(folder.resolve("agent.jar")), manifest).close();

    // Unshaded, the hook is not in java.lang, and the JDK finds it on the boot class path.
    String hook = Type.getInternalName(LeakChaserCounters.class) + ".class";
    Path copy = folder.resolve("boot").resolve(hook);
    Files.createDirectories(copy.getParent());
    try (InputStream in = InquiryTest.class.getResourceAsStream("/" + hook)) {
      Files.copy(in, copy);
    }
    output = run(List.of(), inquiries());
  }

  @ParameterizedTest
  @MethodSource("inquiries")
  void passes(String name) {
    assertThat(output)
        .filteredOn(line -> !line.matches("(passed|failed) (?!" + name + "\\b).*"))
        .containsExactly("passed " + name);
  }

  @Test
  void countersFindTheirPlacesInCodeThatJacocoHasRewritten() throws Exception {
    Path jacoco = Path.of(RT.class.getProtectionDomain().getCodeSource().getLocation().toURI());
    List<String> names =
        List.of("Thrown", "Returned", "InCaller", "LookUpMisses", "Trimmed", "Swept");

    assertThat(run(List.of("-javaagent:" + jacoco + "=output=none,includes=*.samples.*"), names))
        .isEqualTo(names.stream().map(name -> "passed " + name).toList());
  }

  private static List<String> run(List<String> flags, List<String> names) throws Exception {
    List<String> command =
        new ArrayList<>(
            List.of(Path.of(System.getProperty("java.home"), "bin", "java").toString()));
    command.addAll(flags);
    Stream.of("util", "util.concurrent", "util.concurrent.atomic", "time")
        .forEach(name -> command.add("--add-opens=java.base/java." + name + "=ALL-UNNAMED"));
    command.addAll(
        List.of(
            "-Xverify:all",
            "-Xshare:off",
            "-XX:TieredStopAtLevel=1",
            "-XX:+UseSerialGC",
            "-Djava.util.concurrent.ForkJoinPool.common.parallelism=4",
            "-Xbootclasspath/a:" + folder.resolve("boot"),
            "-javaagent:" + folder.resolve("agent.jar"),
            "-cp",
            System.getProperty("java.class.path"),
            InquiringJvm.class.getName()));
    command.addAll(names);
    Path log = Files.createTempFile(folder, "log", "");
    Process process =
        new ProcessBuilder(command).redirectErrorStream(true).redirectOutput(log.toFile()).start();
    try {
      assertThat(process.waitFor(5, TimeUnit.MINUTES)).as("the JVM ended").isTrue();
    } finally {
      process.destroyForcibly();
    }
    return Files.readAllLines(log);
  }
}
