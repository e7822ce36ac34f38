package io.leakchaser.it.guests;

import io.leakchaser.LeakChaser;
import io.leakchaser.Mode;
import io.leakchaser.Region;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.junit.platform.engine.TestExecutionResult;
import org.junit.platform.engine.discovery.ClassNameFilter;
import org.junit.platform.engine.discovery.DiscoverySelectors;
import org.junit.platform.launcher.TestExecutionListener;
import org.junit.platform.launcher.TestIdentifier;
import org.junit.platform.launcher.core.LauncherDiscoveryRequestBuilder;
import org.junit.platform.launcher.core.LauncherFactory;

/** Runs the test classes of a jar that match a pattern, each test as a transaction. */
public final class PublishedTests implements TestExecutionListener {
  private final List<String> results = new ArrayList<>();
  private Region transaction;

  public static void main(String[] args) throws IOException {
    PublishedTests listener = new PublishedTests();
    LauncherFactory.create()
        .execute(
            LauncherDiscoveryRequestBuilder.request()
                .selectors(DiscoverySelectors.selectClasspathRoots(Set.of(Path.of(args[0]))))
                .filters(ClassNameFilter.includeClassNamePatterns(args[1]))
                .build(),
            listener);
    Files.write(Path.of("results.txt"), listener.results);
    // Some tests leave threads running.
    System.exit(0);
  }

  @Override
  public void executionStarted(TestIdentifier test) {
    if (test.isTest()) {
      transaction = LeakChaser.transaction(Mode.INFER);
    }
  }

  @Override
  public void executionFinished(TestIdentifier test, TestExecutionResult result) {
    if (test.isTest()) {
      transaction.close();
    }
    String thrown = result.getThrowable().map(e -> " " + e.getClass().getName()).orElse("");
    results.add(result.getStatus() + " " + test.getUniqueId() + thrown);
  }
}
