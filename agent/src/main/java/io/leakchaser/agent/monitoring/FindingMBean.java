package io.leakchaser.agent.monitoring;

/** The MBean of one finding of the last check. Its name has the id, kind, class and holder. */
public interface FindingMBean {
  long getCount();

  long getBytes();

  double getBytesPerHour();

  String getText();

  /** When the heap would be full at the measured pace; NaN where that has not been measured. */
  double getSecondsUntilFull();
}
