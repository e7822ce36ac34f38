package io.leakchaser.it;

import static org.junit.platform.engine.discovery.DiscoverySelectors.selectClass;

import org.junit.platform.engine.TestExecutionResult;
import org.junit.platform.launcher.TestExecutionListener;
import org.junit.platform.launcher.TestIdentifier;
import org.junit.platform.launcher.core.LauncherDiscoveryRequestBuilder;
import org.junit.platform.launcher.core.LauncherFactory;

/** Runs a test class, and prints a line for each outcome. */
public final class JunitRunner implements TestExecutionListener {
  public static void main(String[] args) {
    LauncherFactory.create()
        .execute(
            LauncherDiscoveryRequestBuilder.request().selectors(selectClass(args[0])).build(),
            new JunitRunner());
    // As build tools do, since a test's server may have threads that never end.
    System.exit(0);
  }

  @Override
  public void executionFinished(TestIdentifier test, TestExecutionResult result) {
    String causes = "";
    for (Throwable e = result.getThrowable().orElse(null); e != null; e = e.getCause()) {
      causes += " " + String.valueOf(e.getMessage()).replace('\n', ' ');
    }
    System.out.println(result.getStatus() + " " + test.getDisplayName() + causes);
  }
}
