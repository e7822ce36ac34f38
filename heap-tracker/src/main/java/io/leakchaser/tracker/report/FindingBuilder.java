package io.leakchaser.tracker.report;

import io.leakchaser.tracker.explain.Cause;
import io.leakchaser.tracker.paths.Step;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Makes a {@link Finding}, or a changed copy of one, from the parts that are known. */
public final class FindingBuilder {
  private final String id;
  private final String kind;
  private final String className;
  private long count;
  private long bytes;
  private boolean estimated;
  private String usage = Finding.UNKNOWN;
  private long staleness;
  private @Nullable String transaction;
  private @Nullable String holder;
  private List<String> otherHolders = List.of();
  private List<String> stack = List.of();
  private List<Step> path = List.of();
  private Finding.@Nullable Rate rate;
  private List<Finding.Point> growth = List.of();
  private @Nullable String message;
  private @Nullable String explanation;
  private @Nullable String reason;
  private @Nullable OffHeap offHeap;
  private @Nullable Corruption corruption;
  private @Nullable Double secondsUntilFull;
  private @Nullable List<String> ownCode;
  private String pool = Finding.HEAP;
  private @Nullable String library;
  private @Nullable Cause cause;
  private @Nullable String worse;

  FindingBuilder(String id, String kind, String className) {
    this.id = id;
    this.kind = kind;
    this.className = className;
  }

  FindingBuilder(Finding original) {
    this(original.id(), original.kind(), original.className());
    count = original.count();
    bytes = original.bytes();
    estimated = original.estimated();
    usage = original.usage();
    staleness = original.staleness();
    transaction = original.transaction();
    holder = original.holder();
    otherHolders = original.otherHolders();
    stack = original.stack();
    path = original.path();
    rate = original.rate();
    growth = original.growth();
    message = original.message();
    explanation = original.explanation();
    reason = original.reason();
    offHeap = original.offHeap();
    corruption = original.corruption();
    secondsUntilFull = original.secondsUntilFull();
    ownCode = original.ownCode();
    pool = original.pool();
    library = original.library();
    cause = original.cause();
    worse = original.worse();
  }

  public FindingBuilder count(long count) {
    this.count = count;
    return this;
  }

  public FindingBuilder bytes(long bytes) {
    this.bytes = bytes;
    return this;
  }

  public FindingBuilder estimated(boolean estimated) {
    this.estimated = estimated;
    return this;
  }

  public FindingBuilder usage(String usage) {
    this.usage = usage;
    return this;
  }

  public FindingBuilder staleness(long staleness) {
    this.staleness = staleness;
    return this;
  }

  public FindingBuilder transaction(@Nullable String transaction) {
    this.transaction = transaction;
    return this;
  }

  public FindingBuilder holder(@Nullable String holder) {
    this.holder = holder;
    return this;
  }

  public FindingBuilder otherHolders(List<String> otherHolders) {
    this.otherHolders = otherHolders;
    return this;
  }

  public FindingBuilder stack(List<String> stack) {
    this.stack = stack;
    return this;
  }

  public FindingBuilder path(List<Step> path) {
    this.path = path;
    return this;
  }

  public FindingBuilder rate(Finding.@Nullable Rate rate) {
    this.rate = rate;
    return this;
  }

  public FindingBuilder growth(List<Finding.Point> growth) {
    this.growth = growth;
    return this;
  }

  public FindingBuilder message(@Nullable String message) {
    this.message = message;
    return this;
  }

  public FindingBuilder explanation(@Nullable String explanation) {
    this.explanation = explanation;
    return this;
  }

  public FindingBuilder reason(@Nullable String reason) {
    this.reason = reason;
    return this;
  }

  public FindingBuilder offHeap(@Nullable OffHeap offHeap) {
    this.offHeap = offHeap;
    return this;
  }

  public FindingBuilder corruption(@Nullable Corruption corruption) {
    this.corruption = corruption;
    return this;
  }

  public FindingBuilder secondsUntilFull(@Nullable Double secondsUntilFull) {
    this.secondsUntilFull = secondsUntilFull;
    return this;
  }

  public FindingBuilder ownCode(@Nullable List<String> ownCode) {
    this.ownCode = ownCode;
    return this;
  }

  public FindingBuilder pool(String pool) {
    this.pool = pool;
    return this;
  }

  public FindingBuilder library(@Nullable String library) {
    this.library = library;
    return this;
  }

  public FindingBuilder cause(@Nullable Cause cause) {
    this.cause = cause;
    return this;
  }

  public FindingBuilder worse(@Nullable String worse) {
    this.worse = worse;
    return this;
  }

  public Finding build() {
    return new Finding(
        id,
        kind,
        className,
        count,
        bytes,
        estimated,
        usage,
        staleness,
        transaction,
        holder,
        otherHolders,
        stack,
        path,
        rate,
        growth,
        message,
        explanation,
        reason,
        offHeap,
        corruption,
        secondsUntilFull,
        ownCode,
        pool,
        library,
        cause,
        worse);
  }
}
