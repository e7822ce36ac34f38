package io.leakchaser.agent.monitoring;

import io.leakchaser.agent.report.TextReport;
import io.leakchaser.tracker.report.Report;
import io.leakchaser.tracker.track.Tracker;
import java.lang.management.ManagementFactory;
import java.lang.management.ThreadMXBean;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The outcome of the last check, and what the agent has cost so far. */
final class AgentBean implements AgentMBean {
  private final Tracker tracker;
  private final List<Thread> threads;
  private final Supplier<Report> check;

  private Report.@Nullable Status status;
  private int findings;
  private long checks;
  private Duration checking = Duration.ZERO;
  private long cpuNanos;

  AgentBean(Tracker tracker, List<Thread> threads, Supplier<Report> check) {
    this.tracker = tracker;
    this.threads = threads;
    this.check = check;
  }

  synchronized void checked(Report report, Duration took) {
    status = report.status();
    findings = report.findings().size();
    checks++;
    checking = checking.plus(took);
  }

  @Override
  public synchronized String getStatus() {
    return status == null ? "unchecked" : status.name().toLowerCase(Locale.ROOT);
  }

  @Override
  public synchronized boolean isIncomplete() {
    return status != null && status != Report.Status.COMPLETE;
  }

  @Override
  public synchronized int getFindings() {
    return findings;
  }

  @Override
  public long getTransactions() {
    return tracker.clock().transactions();
  }

  @Override
  public synchronized long getChecks() {
    return checks;
  }

  @Override
  public synchronized double getCheckSeconds() {
    return checking.toNanos() / 1e9;
  }

  @Override
  public synchronized double getBackgroundCpuSeconds() {
    ThreadMXBean times = ManagementFactory.getThreadMXBean();
    long sum =
        threads.stream().mapToLong(t -> Math.max(0, times.getThreadCpuTime(t.getId()))).sum();
    // A thread that has ended has no time, and a counter must not fall.
    cpuNanos = Math.max(cpuNanos, sum);
    return cpuNanos / 1e9;
  }

  @Override
  public long getTrackedObjects() {
    return tracker.ledger().size();
  }

  @Override
  public String check() {
    return TextReport.render(check.get());
  }
}
