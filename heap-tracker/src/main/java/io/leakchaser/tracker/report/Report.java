package io.leakchaser.tracker.report;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The outcome of one check, or of an analysis of dumps. Findings come with the largest first or,
 * where two dumps were compared, with the one that grew most.
 *
 * @param dumps the heap dumps that a user brought, the earlier first; empty for a check
 */
public record Report(
    int schema,
    Status status,
    List<TransactionCount> transactions,
    List<Finding> findings,
    List<Finding> notes,
    List<Warning> warnings,
    @Nullable Origin origin,
    List<Dump> dumps) {
  public static final int SCHEMA = 1;

  /** One of a check, which is told its origin as it leaves the JVM. */
  public Report(
      int schema,
      Status status,
      List<TransactionCount> transactions,
      List<Finding> findings,
      List<Finding> notes,
      List<Warning> warnings) {
    this(schema, status, transactions, findings, notes, warnings, null, List.of());
  }

  public Report from(Origin where) {
    return new Report(schema, status, transactions, findings, notes, warnings, where, dumps);
  }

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
