package io.leakchaser.agent.monitoring;

import io.leakchaser.agent.report.TextReport;
import io.leakchaser.tracker.explain.Cause;
import io.leakchaser.tracker.report.Finding;
import io.leakchaser.tracker.report.Report;
import io.leakchaser.tracker.track.Tracker;
import java.lang.management.ManagementFactory;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Supplier;
import javax.management.JMException;
import javax.management.MBeanServer;
import javax.management.MBeanServerFactory;
import javax.management.ObjectName;
import javax.management.StandardMBean;
import org.jspecify.annotations.Nullable;

/** Keeps the platform's MBean server in step with the last check. */
final class Beans {
  private static final String AGENT = "io.leakchaser:type=Agent";

  private final AgentBean agent;
  private final Map<ObjectName, FindingBean> findings = new HashMap<>();
  private @Nullable MBeanServer server;

  Beans(Tracker tracker, List<Thread> threads, Supplier<Report> check) {
    agent = new AgentBean(tracker, threads, check);
  }

  void registerIfJmxRuns() throws JMException {
    if (server == null && !MBeanServerFactory.findMBeanServer(null).isEmpty()) {
      register();
    }
  }

  private MBeanServer register() throws JMException {
    if (server == null) {
      server = ManagementFactory.getPlatformMBeanServer();
      server.registerMBean(new StandardMBean(agent, AgentMBean.class), new ObjectName(AGENT));
    }
    return server;
  }

  /** A finding that stays keeps its MBean, so that no scrape misses it and resets an alert. */
  void show(Report report, Duration took) throws JMException {
    agent.checked(report, took);
    MBeanServer server = register();
    Map<ObjectName, Finding> present = new HashMap<>();
    for (Finding finding : report.findings()) {
      present.putIfAbsent(nameOf(finding), finding);
    }
    for (ObjectName name : List.copyOf(findings.keySet())) {
      if (!present.containsKey(name)) {
        findings.remove(name);
        server.unregisterMBean(name);
      }
    }
    for (Map.Entry<ObjectName, Finding> entry : present.entrySet()) {
      FindingBean bean = findings.get(entry.getKey());
      if (bean == null) {
        bean = new FindingBean(entry.getValue());
        server.registerMBean(new StandardMBean(bean, FindingMBean.class), entry.getKey());
        findings.put(entry.getKey(), bean);
      }
      bean.finding = entry.getValue();
    }
  }

  void unregister() throws JMException {
    if (server != null) {
      for (ObjectName name : findings.keySet()) {
        server.unregisterMBean(name);
      }
      server.unregisterMBean(new ObjectName(AGENT));
    }
  }

  private static ObjectName nameOf(Finding finding) throws JMException {
    return new ObjectName(
        "io.leakchaser:type=Finding,id=%s,kind=%s,class=%s,holder=%s"
            .formatted(
                finding.id(),
                finding.kind(),
                ObjectName.quote(finding.className()),
                ObjectName.quote(Objects.requireNonNullElse(finding.holder(), ""))));
  }

  private static final class FindingBean implements FindingMBean {
    volatile Finding finding;

    FindingBean(Finding finding) {
      this.finding = finding;
    }

    @Override
    public long getCount() {
      return finding.count();
    }

    @Override
    public long getBytes() {
      return finding.bytes();
    }

    @Override
    public double getBytesPerHour() {
      Finding.Rate rate = finding.rate();
      return rate == null ? 0 : rate.bytesPerHour();
    }

    @Override
    public double getSecondsUntilFull() {
      return Objects.requireNonNullElse(finding.secondsUntilFull(), Double.NaN);
    }

    @Override
    public String getSeverity() {
      return finding.severity();
    }

    @Override
    public String getPool() {
      return finding.pool();
    }

    @Override
    public String getLibrary() {
      return Objects.requireNonNullElse(finding.library(), "");
    }

    @Override
    public String getCause() {
      Cause cause = finding.cause();
      return cause == null ? "" : Objects.requireNonNullElse(cause.why(), "");
    }

    @Override
    public String getText() {
      return TextReport.render(finding);
    }
  }
}
