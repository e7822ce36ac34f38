package io.leakchaser.agent.monitoring;

/** The MBean of one finding of the last check. Its name has the id, kind, class and holder. */
public interface FindingMBean {
  long getCount();

  long getBytes();

  double getBytesPerHour();

  String getText();

  /** Urgent, steady or slow. It changes over time, and so is no part of the name. */
  String getSeverity();

  String getPool();

  /** The native library that asked; empty if none did. */
  String getLibrary();

  /** Why the entries stay, in words; empty where that is unknown. */
  String getCause();

  /** When the pool would be full at the measured pace; NaN where that has not been measured. */
  double getSecondsUntilFull();
}
