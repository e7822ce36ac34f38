package io.leakchaser.agent.report;

import io.leakchaser.tracker.report.Finding;
import io.leakchaser.tracker.report.OffHeap;
import org.jspecify.annotations.Nullable;

/** The phrases that depend on which pool a finding takes from. */
final class PoolWording {
  private PoolWording() {}

  static boolean isHeap(Finding finding) {
    return finding.pool().equals(Finding.HEAP);
  }

  /** Whether the pool has a limit in number, and not in bytes. */
  static boolean isCounted(String pool) {
    return pool.equals(Finding.THREADS) || pool.equals(Finding.DESCRIPTORS);
  }

  /** Outside the heap, having no holder is a fact about the leak and no gap in the check. */
  static boolean hasNoOwner(Finding finding) {
    return finding.holder() == null && (!isHeap(finding) || finding.offHeap() != null);
  }

  static String name(String pool) {
    return switch (pool) {
      case Finding.DIRECT -> "direct memory";
      case Finding.MALLOC -> "native memory";
      case Finding.METASPACE -> "Metaspace";
      default -> pool;
    };
  }

  /** A clause, to be followed by a time or to follow "until". */
  static String exhaustion(String pool) {
    return switch (pool) {
      case Finding.HEAP, Finding.DIRECT -> "the " + name(pool) + " is full";
      case Finding.MALLOC -> "the process's memory is full";
      case Finding.THREADS, Finding.DESCRIPTORS -> "the process runs out of " + pool;
      default -> name(pool) + " is full";
    };
  }

  /** What the finding's count is of, in the singular. */
  static String unit(Finding finding) {
    if (isCounted(finding.pool())) {
      return finding.pool().equals(Finding.THREADS) ? "thread" : "descriptor";
    }
    if (!hasNoOwner(finding)) {
      return "object";
    }
    OffHeap kept = finding.offHeap();
    if (kept != null) {
      return kept.blocks() == 0 ? "native handle" : "block";
    }
    return switch (finding.pool()) {
      case Finding.DIRECT -> "buffer";
      case Finding.MALLOC -> "block";
      default -> "object";
    };
  }

  private static String counted(Finding finding, double count) {
    String amount = Words.amount(count);
    return amount + " " + unit(finding) + (amount.equals("1") ? "" : "s");
  }

  static @Nullable String forEachTransaction(Finding finding, Finding.Rate rate) {
    Double count = rate.objectsPerTransaction();
    Double bytes = rate.bytesPerTransaction();
    if (isCounted(finding.pool())) {
      return count == null ? null : counted(finding, count);
    }
    return bytes == null ? null : Words.bytes(bytes);
  }

  static String forEachHour(Finding finding, Finding.Rate rate) {
    return isCounted(finding.pool())
        ? counted(finding, rate.objectsPerHour())
        : Words.bytes(rate.bytesPerHour());
  }

  /** Returns null where the advice for the heap fits. */
  static @Nullable String fix(Finding finding) {
    String holder = finding.holder();
    return switch (finding.pool()) {
      case Finding.DIRECT, Finding.MALLOC, Finding.DESCRIPTORS -> NativeWording.fix(holder);
      case Finding.THREADS -> Wording.FIX_FOR_THREADS;
      case Finding.METASPACE -> holder == null ? Wording.FIX_FOR_CLASSES : null;
      default -> null;
    };
  }
}
