package io.leakchaser.it.guests;

import io.leakchaser.LeakChaser;
import io.leakchaser.Mode;
import io.leakchaser.Transaction;
import java.util.ArrayList;
import java.util.List;
import org.osgi.framework.BundleActivator;
import org.osgi.framework.BundleContext;

/** A bundle with a leak and its own copy of the API. It imports nothing of the agent. */
public final class GreeterBundle implements BundleActivator {
  private final List<Object> greetings = new ArrayList<>();

  @Override
  public void start(BundleContext context) {
    greet();
    LeakChaser.check().findings().forEach(finding -> System.out.println(finding.holder()));
  }

  @Transaction(mode = Mode.CHECK)
  private void greet() {
    greetings.add(new Object());
  }

  @Override
  public void stop(BundleContext context) {}
}
