package io.leakchaser.tracker.report;

import java.util.List;

/** The outcome of one check. Findings come with the largest first. */
public record Report(
    int schema,
    Status status,
    List<TransactionCount> transactions,
    List<Finding> findings,
    List<Finding> notes,
    List<Warning> warnings) {
  public static final int SCHEMA = 1;

  /** How much could be checked; in JSON, the name in lower case. */
  public enum Status {
    COMPLETE,
    PARTIAL,
    FAILED,
    INACTIVE
  }

  /** How many transactions of one name have ended. The mode is INFER or CHECK. */
  public record TransactionCount(String name, String mode, long count) {}
}
