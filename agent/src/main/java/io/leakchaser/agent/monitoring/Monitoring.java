package io.leakchaser.agent.monitoring;

import io.leakchaser.tracker.report.Report;
import io.leakchaser.tracker.track.Tracker;
import java.time.Duration;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Passes reports on to JMX and JFR. It touches neither at start-up, where JMX would set up
 * java.util.logging before an application server can.
 */
public final class Monitoring {
  private final Tracker tracker;
  private final @Nullable Beans beans;
  private boolean stopped;

  /**
   * @param threads the agent's lasting threads
   * @param check runs a check on request
   */
  public Monitoring(boolean jmx, Tracker tracker, List<Thread> threads, Supplier<Report> check) {
    this.tracker = tracker;
    if (jmx && !has("java.management")) {
      tracker.warnings().add("no-jmx", "jmx=on needs the module java.management.");
    }
    beans = jmx && has("java.management") ? new Beans(tracker, threads, check) : null;
  }

  /** To be called now and then, as whoever wants to read MBeans starts JMX in their own time. */
  public synchronized void poll() {
    if (beans != null && !stopped) {
      guarded(beans::registerIfJmxRuns);
    }
  }

  public synchronized void checked(Report report, Duration took) {
    if (beans != null && !stopped) {
      guarded(() -> beans.show(report, took));
    }
    if (has("jdk.jfr") && !stopped) {
      guarded(() -> Events.commit(report, took, tracker));
    }
  }

  public synchronized void stop() {
    stopped = true;
    if (beans != null) {
      guarded(beans::unregister);
    }
  }

  private static boolean has(String module) {
    return ModuleLayer.boot().findModule(module).isPresent();
  }

  private interface Step {
    void run() throws Exception;
  }

  private void guarded(Step step) {
    try {
      step.run();
    } catch (Exception | LinkageError e) {
      tracker.warnings().add("not-monitored", "JMX or JFR could not be brought up to date: " + e);
    }
  }
}
