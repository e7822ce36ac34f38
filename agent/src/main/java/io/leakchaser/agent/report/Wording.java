package io.leakchaser.agent.report;

import io.leakchaser.tracker.report.Finding;
import io.leakchaser.tracker.report.Report;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** The phrases that the text and the page have in common. */
final class Wording {
  static final String FIX_FOR_THREADS =
      "Stop each thread, or shut down its executor, when its work is done; or use one pool for all.";
  static final String FIX_FOR_CLASSES =
      "Generate each class once and reuse it, or define it in a loader that can be dropped.";

  private static final String THREADS = "java.lang.Thread";

  private Wording() {}

  static String status(Report report) {
    return report.status().name().toLowerCase(Locale.ROOT);
  }

  /** "No findings" is said only of a check that could look. */
  static String outcome(Report report) {
    int count = report.findings().size();
    String findings = count == 0 ? "no findings" : Words.count(count, "finding");
    return switch (report.status()) {
      case COMPLETE -> findings;
      case PARTIAL -> "partial check, " + findings + " in what could be checked";
      case FAILED -> count == 0 ? "the check failed" : "the check failed after " + findings;
      case INACTIVE -> "inactive, nothing was checked";
    };
  }

  static String label(Finding finding) {
    return finding.reason() == null ? finding.kind().toUpperCase(Locale.ROOT) : "NOTE";
  }

  static String headline(Finding finding) {
    if (finding.corruption() != null) {
      return NativeWording.headline(finding.corruption());
    }
    String holder = finding.holder();
    if (holder == null || isThreads(finding)) {
      return finding.className() + " " + verb(finding);
    }
    return finding.className() + " " + verb(finding) + " in " + holder;
  }

  private static String verb(Finding finding) {
    if (finding.reason() != null) {
      return "is kept";
    }
    return switch (finding.kind()) {
      case Finding.LEAK ->
          isOneArray(finding)
              ? "keeps growing"
              : isThreads(finding) ? "piles up as running threads" : "piles up";
      case Finding.ACCUMULATION -> DumpWording.verb(finding);
      case Finding.ESCAPE -> "outlives its transaction";
      case Finding.ASSERTION -> "is still alive";
      case Finding.NATIVE_LEAK ->
          finding.holder() == null ? "is never released" : "keeps " + nativePool(finding);
      default -> "is kept";
    };
  }

  private static String nativePool(Finding finding) {
    return PoolWording.name(PoolWording.isHeap(finding) ? Finding.MALLOC : finding.pool());
  }

  static String size(Finding finding) {
    if (finding.corruption() != null) {
      return NativeWording.damage(finding, finding.corruption());
    }
    String count =
        (finding.estimated() ? "about " : "")
            + Words.count(finding.count(), PoolWording.unit(finding));
    if (PoolWording.isCounted(finding.pool())) {
      return count;
    }
    if (finding.offHeap() != null) {
      return NativeWording.size(finding, finding.offHeap());
    }
    return count
        + ", "
        + Words.bytes((double) finding.bytes())
        + (PoolWording.isHeap(finding) ? "" : " of " + PoolWording.name(finding.pool()));
  }

  /** A rate says nothing about an object or two that do not grow. */
  static Finding.@Nullable Rate rate(Finding finding) {
    return finding.count() < 3 && !finding.kind().equals(Finding.LEAK) ? null : finding.rate();
  }

  static @Nullable String usage(Finding finding) {
    return switch (finding.usage()) {
      case Finding.STALE -> "unused for " + Words.count(finding.staleness(), "transaction");
      case Finding.IN_USE -> "still in use";
      case Finding.UNKNOWN -> null;
      default -> finding.usage();
    };
  }

  static String stackLabel(Finding finding) {
    return finding.kind().equals(Finding.ASSERTION) ? "asserted at" : "created at";
  }

  static String noPath(Finding finding) {
    if (finding.holder() == null && DumpWording.isAccumulation(finding)) {
      return DumpWording.NO_PATH;
    }
    return finding.holder() == null ? "unknown, as no snapshot could be taken" : finding.holder();
  }

  static String ifIntended(Finding finding) {
    String ignore = "add " + ignoreOption(finding);
    if (finding.kind().equals(Finding.ASSERTION)) {
      return "remove the assertion, or " + ignore;
    }
    boolean sharable = PoolWording.isHeap(finding) || finding.offHeap() != null;
    return finding.transaction() == null || !sharable
        ? ignore
        : "wrap it in LeakChaser.share(), or " + ignore;
  }

  /** As it goes into the agent string, where a shell would end the command at a semicolon. */
  static String ignoreOption(Finding finding) {
    return "ignore=" + String.join(",ignore=", ignorable(finding));
  }

  /** Ignoring a holder in the JDK, or an assertion's, would hide other bugs with this one. */
  static List<String> ignorable(Finding finding) {
    return finding.holder() == null
            || finding.holders().stream().anyMatch(Frames::isJdk)
            || finding.kind().equals(Finding.ASSERTION)
        ? List.of(finding.id())
        : finding.holders();
  }

  /** One argument for all of the findings, as build tools keep only the last of a repeated -D. */
  static String ignoreArgument(List<Finding> findings, boolean ofDumps) {
    List<String> values =
        findings.stream().flatMap(finding -> ignorable(finding).stream()).distinct().toList();
    return (ofDumps ? "--ignore=" : "-Dleakchaser.ignore=")
        + Words.shellWord(String.join(";", values));
  }

  /**
   * Where the holder is not the user's to edit: their innermost frame, and the call that it made.
   */
  static List<String> ownCall(Finding finding) {
    int own = Frames.firstOwn(finding);
    if (own < 0 || !hasForeignHolder(finding)) {
      return List.of();
    }
    String frame = finding.stack().get(own);
    return own == 0
        ? List.of(frame)
        : List.of(frame, "calls " + finding.stack().get(own - 1).replaceFirst("\\(.*", ""));
  }

  private static boolean hasForeignHolder(Finding finding) {
    String holder = finding.holder();
    return holder != null
        && !holder.contains(" ")
        && (Frames.isJdk(holder) || (finding.ownCode() != null && !Frames.isOwn(holder, finding)));
  }

  private static String fixInLibrary(Finding finding) {
    List<String> call = ownCall(finding);
    String whose =
        finding.holder()
            + " belongs to "
            + (Frames.isJdk(String.valueOf(finding.holder())) ? "the JDK" : "a library")
            + ", so change how it is used: close, remove or reuse what you create, limit its cache, or try a newer version.";
    return call.isEmpty() ? whose : "Start at " + String.join(", which ", call) + ". " + whose;
  }

  /** What to try next, the likeliest first. */
  static List<String> advice(Finding finding, boolean died) {
    List<String> advice = new ArrayList<>();
    advice.add(fix(finding, died));
    if (finding.usage().equals(Finding.IN_USE)) {
      advice.add(
          "These objects are still used, as listeners that were never removed are. Look for a missing remove, unsubscribe or close.");
    }
    if (finding.kind().equals(Finding.LEAK) && PoolWording.isHeap(finding) && !isThreads(finding)) {
      advice.add("To keep it fixed, repeat the work in a test marked @LeakTest(repeat = 2_000).");
    }
    advice.add("If it is intended, " + ifIntended(finding));
    return advice;
  }

  private static String fix(Finding finding, boolean died) {
    String holder = finding.holder();
    if (finding.corruption() != null) {
      return NativeWording.fix(finding.corruption());
    }
    if (finding.offHeap() != null) {
      return NativeWording.fix(holder);
    }
    String forPool = PoolWording.fix(finding);
    if (forPool != null) {
      return forPool;
    }
    if (DumpWording.isAccumulation(finding) && !isThreads(finding)) {
      return DumpWording.fix(finding, died);
    }
    if (holder == null) {
      return "Allow a heap dump, so that the holder can be named. The warnings say what prevented one.";
    }
    if (isThreads(finding)) {
      return FIX_FOR_THREADS;
    }
    if (holder.equals("java.lang.ClassLoader.classes")) {
      return FIX_FOR_CLASSES;
    }
    if (holder.equals("java.lang.Thread.threadLocals")) {
      return "Call remove() on the thread-local in a finally block, or keep one static ThreadLocal.";
    }
    if (hasForeignHolder(finding)) {
      return fixInLibrary(finding);
    }
    if (!finding.kind().equals(Finding.LEAK)) {
      return "Clear the reference in "
          + holder
          + " when the work is done, or keep a copy of only what is needed.";
    }
    return isOneArray(finding)
        ? "Reset or replace the buffer in "
            + holder
            + " once its contents are consumed, or limit its size."
        : "Remove each object from "
            + holder
            + " once it is no longer needed. If that is a cache, bound it, and check the equals and hashCode of its keys.";
  }

  private static boolean isThreads(Finding finding) {
    return THREADS.equals(finding.holder());
  }

  private static boolean isOneArray(Finding finding) {
    return finding.count() == 1 && finding.className().endsWith("[]");
  }
}
