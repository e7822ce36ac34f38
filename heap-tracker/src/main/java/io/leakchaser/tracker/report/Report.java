package io.leakchaser.tracker.report;

import io.leakchaser.tracker.pools.ProcessMemory;
import io.leakchaser.tracker.run.Warning;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The outcome of one check, or of an analysis of dumps. Findings come with the largest first or,
 * where two dumps were compared, with the one that grew most.
 *
 * @param dumps the heap dumps that a user brought, the earlier first; empty for a check
 * @param process null where the process's memory was not measured
 * @param gone the findings of a baseline that this report does not have
 * @param views null unless some were asked for, of a dump
 */
public record Report(
    int schema,
    Status status,
    List<TransactionCount> transactions,
    List<Finding> findings,
    List<Finding> notes,
    List<Warning> warnings,
    @Nullable Origin origin,
    List<Dump> dumps,
    @Nullable ProcessMemory process,
    List<Finding> gone,
    @Nullable Views views) {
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

  /** One of an analysis of dumps. */
  public Report(
      int schema,
      Status status,
      List<TransactionCount> transactions,
      List<Finding> findings,
      List<Finding> notes,
      List<Warning> warnings,
      @Nullable Origin origin,
      List<Dump> dumps) {
    this(
        schema,
        status,
        transactions,
        findings,
        notes,
        warnings,
        origin,
        dumps,
        null,
        List.of(),
        null);
  }

  public Report from(Origin where) {
    return new Report(
        schema,
        status,
        transactions,
        findings,
        notes,
        warnings,
        where,
        dumps,
        process,
        gone,
        views);
  }

  public Report withProcess(@Nullable ProcessMemory memory) {
    return new Report(
        schema,
        status,
        transactions,
        findings,
        notes,
        warnings,
        origin,
        dumps,
        memory,
        gone,
        views);
  }

  /** Takes findings and notes together, and sorts them by whether they have a reason. */
  public Report withVerdicts(List<Finding> all) {
    return new Report(
        schema,
        status,
        transactions,
        all.stream().filter(one -> one.reason() == null).toList(),
        all.stream().filter(one -> one.reason() != null).toList(),
        warnings,
        origin,
        dumps,
        process,
        gone,
        views);
  }

  public Report withWarnings(List<Warning> all) {
    return new Report(
        schema, status, transactions, findings, notes, all, origin, dumps, process, gone, views);
  }

  Report withDumps(List<Dump> all) {
    return new Report(
        schema, status, transactions, findings, notes, warnings, origin, all, process, gone, views);
  }

  public Report withGone(List<Finding> all) {
    return new Report(
        schema,
        status,
        transactions,
        findings,
        notes,
        warnings,
        origin,
        dumps,
        process,
        all,
        views);
  }

  public Report withViews(Views all) {
    return new Report(
        schema, status, transactions, findings, notes, warnings, origin, dumps, process, gone, all);
  }

  /** The findings, and then the notes. */
  public List<Finding> verdicts() {
    return Stream.concat(findings.stream(), notes.stream()).toList();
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
