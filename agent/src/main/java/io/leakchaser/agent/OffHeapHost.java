package io.leakchaser.agent;

import io.leakchaser.agent.checking.Publisher;
import io.leakchaser.agent.jvm.JdkAccess;
import io.leakchaser.agent.options.OptionException;
import io.leakchaser.agent.options.Options;
import io.leakchaser.agent.report.ReportJson;
import io.leakchaser.offheap.OffHeapOptionException;
import io.leakchaser.offheap.OffHeapSupport;
import io.leakchaser.tracker.report.Finding;
import io.leakchaser.tracker.report.Report;
import io.leakchaser.tracker.track.Tracker;
import java.io.IOException;
import java.lang.instrument.Instrumentation;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** Connects the off-heap module to the agent. */
final class OffHeapHost implements OffHeapSupport.Host {
  private final Options options;
  private final JdkAccess jdk;
  private final Publisher publisher;

  OffHeapHost(Options options, JdkAccess jdk, Publisher publisher) {
    this.options = options;
    this.jdk = jdk;
    this.publisher = publisher;
  }

  OffHeapSupport start(Instrumentation instrumentation, Tracker tracker) {
    try {
      return OffHeapSupport.start(
          Objects.requireNonNull(options.beyondHeap()), instrumentation, tracker, this);
    } catch (OffHeapOptionException e) {
      throw new OptionException(String.valueOf(e.getMessage()));
    }
  }

  @Override
  public void defineHook(String className) throws IOException, ReflectiveOperationException {
    jdk.defineInJavaBase(className);
  }

  @Override
  public void open(String packageName) {
    jdk.open(Object.class.getModule(), packageName);
  }

  @Override
  public long memoryLimit() {
    return options.memory();
  }

  @Override
  public List<String> ignores() {
    return options.ignores();
  }

  @Override
  public void announce(Finding finding) {
    publisher.announceAtOnce(finding);
  }

  @Override
  public Map<String, Object> toTree(Report report) {
    // The guards alone cannot say what is gone from a baseline.
    return ReportJson.tree(publisher.review(report).withGone(List.of()));
  }
}
