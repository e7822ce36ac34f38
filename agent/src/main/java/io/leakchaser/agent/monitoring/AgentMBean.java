package io.leakchaser.agent.monitoring;

/** The MBean {@code io.leakchaser:type=Agent}. */
public interface AgentMBean {
  /** That of the last check, or "unchecked". */
  String getStatus();

  /** Whether the last check could not see everything. */
  boolean isIncomplete();

  int getFindings();

  long getTransactions();

  long getChecks();

  /** How long all checks have taken. The application is paused for a part of that. */
  double getCheckSeconds();

  /** The processor time of the agent's own threads. Sampling runs on the application's. */
  double getBackgroundCpuSeconds();

  long getTrackedObjects();

  /** Runs a check, and returns its report as text. */
  String check();
}
