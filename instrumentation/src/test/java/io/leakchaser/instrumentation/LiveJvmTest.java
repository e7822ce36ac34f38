package io.leakchaser.instrumentation;

import static org.assertj.core.api.Assertions.assertThat;

import io.leakchaser.hook.LeakChaserHook;
import io.leakchaser.hook.LeakChaserListener;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.jar.JarOutputStream;
import java.util.jar.Manifest;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.objectweb.asm.Type;

/** Installs the instrumenter in a JVM of its own, which verifies the JDK's classes too. */
class LiveJvmTest {
  private static List<String> output;

  static List<String> tests() {
    return Stream.of(LiveJvm.class.getDeclaredMethods())
        .filter(method -> method.getModifiers() == Modifier.PUBLIC)
        .map(Method::getName)
        .sorted()
        .toList();
  }

  @BeforeAll
  static void run(@TempDir Path folder) throws Exception {
    Manifest manifest = new Manifest();
    manifest.getMainAttributes().putValue("Manifest-Version", "1.0");
    manifest.getMainAttributes().putValue("Premain-Class", LiveJvm.class.getName());
    manifest.getMainAttributes().putValue("Can-Retransform-Classes", "true");
    Path agent = folder.resolve("agent.jar");
    new JarOutputStream(Files.newOutputStream(agent), manifest).close();

    // Unshaded, the hook is not in java.lang, and the JDK finds it on the boot class path.
    Path boot = folder.resolve("boot");
    for (Class<?> type : List.of(LeakChaserHook.class, LeakChaserListener.class)) {
      Path file = boot.resolve(Type.getInternalName(type) + ".class");
      Files.createDirectories(file.getParent());
      Files.write(file, SampleLoader.bytesOf(type.getName()));
    }

    List<String> command =
        new ArrayList<>(
            List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-Xverify:all",
                "-Xshare:off",
                "-Xbatch",
                "-Xbootclasspath/a:" + boot,
                "-javaagent:" + agent,
                "-cp",
                System.getProperty("java.class.path"),
                LiveJvm.class.getName()));
    command.addAll(tests());
    Path log = folder.resolve("log");
    Process process =
        new ProcessBuilder(command).redirectErrorStream(true).redirectOutput(log.toFile()).start();
    try {
      assertThat(process.waitFor(5, TimeUnit.MINUTES)).as("the JVM ended").isTrue();
    } finally {
      process.destroyForcibly();
    }
    output = Files.readAllLines(log);
  }

  @ParameterizedTest
  @MethodSource("tests")
  void passes(String test) {
    assertThat(output.contains("passed " + test)).as(String.join("\n", output)).isTrue();
  }

  @Test
  void thereIsNoWarningAndTheExitHookPrecedesTheApplications() {
    assertThat(output)
        .filteredOn(line -> !line.startsWith("passed "))
        .containsExactly("exiting", "application hook");
  }
}
