package io.leakchaser.tracker.analysis;

import java.util.List;

/** Test runners keep a record of each test until the run ends. That is growth, but nobody's bug. */
final class TestRunners {
  static final String EXCUSE = "the test runner keeps them until the run ends";

  private static final List<String> PACKAGES =
      List.of(
          "org.junit.",
          "org.testng.",
          "org.apache.maven.surefire.",
          "org.gradle.api.internal.tasks.testing.",
          "com.intellij.junit",
          "org.eclipse.jdt.internal.junit");

  private TestRunners() {}

  static boolean declare(String holder) {
    return PACKAGES.stream().anyMatch(holder::startsWith);
  }
}
