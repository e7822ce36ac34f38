package io.leakchaser.tracker.paths;

import java.util.List;

/**
 * The one list of test infrastructure. It keeps each test's results and output until the run ends,
 * which is growth, but nobody's bug.
 */
public final class TestRunners {
  public static final String EXCUSE = "the test runner keeps them until the run ends";

  /** No more of Gradle, Spring or an IDE than runs tests: the rest can leak like any program. */
  private static final List<String> PREFIXES =
      List.of(
          "org.junit.",
          "org.testng.",
          // A mock's record of its calls, with their arguments.
          "org.mockito.",
          "org.apache.maven.surefire.",
          "org.gradle.api.internal.tasks.testing.",
          "org.gradle.internal.io.",
          "org.gradle.internal.remote.",
          "org.gradle.internal.serialize.",
          "org.gradle.process.internal.worker.",
          "com.intellij.junit",
          "com.intellij.rt.",
          "org.eclipse.jdt.internal.junit",
          // MockMvc's record of each request, which is printed if the test fails.
          "org.springframework.boot.test.autoconfigure.web.servlet.",
          "org.springframework.boot.webmvc.test.autoconfigure.",
          "org.springframework.boot.test.system.OutputCapture",
          "org.springframework.test.context.event.");

  private TestRunners() {}

  /** Whether test infrastructure declares this field, or this method of a local variable. */
  public static boolean declare(String holder) {
    return PREFIXES.stream().anyMatch(holder::startsWith);
  }
}
