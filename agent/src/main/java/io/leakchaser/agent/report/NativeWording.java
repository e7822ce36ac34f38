package io.leakchaser.agent.report;

import io.leakchaser.tracker.report.Corruption;
import io.leakchaser.tracker.report.Finding;
import io.leakchaser.tracker.report.OffHeap;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The phrases for off-heap leaks and corruption. */
final class NativeWording {
  /** Lines under a label. */
  record Section(String label, List<String> rows) {}

  private NativeWording() {}

  static String size(Finding finding, OffHeap kept) {
    String about = finding.estimated() ? "about " : "";
    List<String> outside = new ArrayList<>();
    if (kept.blocks() > 0) {
      outside.add(
          Words.bytes((double) kept.bytes())
              + " off-heap in "
              + Words.count(kept.blocks(), "block"));
    }
    if (kept.handles() > 0) {
      outside.add(Words.count(kept.handles(), "native handle"));
    }
    String text = about + String.join(" and ", outside);
    return finding.holder() == null
        ? text
        : text
            + ", and "
            + Words.bytes((double) kept.heapBytes())
            + " of heap in "
            + Words.count(finding.count(), "object");
  }

  static String headline(Corruption corruption) {
    return corruption.fault().replace('-', ' ')
        + " of an off-heap block of "
        + Words.count(corruption.size(), "byte");
  }

  static String damage(Finding finding, Corruption corruption) {
    Long first = corruption.offset();
    Long last = corruption.lastOffset();
    String what;
    if (first == null) {
      what = "freed again, which was ignored";
    } else if (last == null || first.equals(last)) {
      what = "the byte at offset " + Words.number(first) + " was changed";
    } else {
      what = "bytes at offsets " + Words.number(first) + " to " + Words.number(last) + " changed";
    }
    return finding.count() == 1
        ? what
        : what + "; the first of " + Words.count(finding.count(), "block");
  }

  /** What became of the block, in order. */
  static List<Section> history(Corruption corruption) {
    List<Section> sections = new ArrayList<>();
    if (!corruption.freeStack().isEmpty()) {
      sections.add(new Section("freed at", Frames.brief(corruption.freeStack())));
    }
    if (corruption.offset() != null) {
      sections.add(point("last intact", corruption.lastIntact(), corruption));
    }
    sections.add(point("found", corruption.found(), corruption));
    return sections;
  }

  private static Section point(String label, Corruption.Point point, Corruption corruption) {
    List<String> rows = new ArrayList<>();
    rows.add(event(point.event()) + ", after " + Words.count(point.allocations(), "allocation"));
    if (!point.stack().equals(corruption.freeStack())) {
      rows.addAll(Frames.brief(point.stack()));
    }
    return new Section(label, rows);
  }

  private static String event(String event) {
    return switch (event) {
      case Corruption.ALLOCATION -> "when it was allocated";
      case Corruption.FREE -> "at a free";
      case Corruption.RELEASE -> "as it left the quarantine";
      case Corruption.PERIODIC -> "by guardEvery";
      case Corruption.REQUEST -> "by LeakChaser.checkGuards()";
      case Corruption.CHECK -> "by a check";
      default -> event;
    };
  }

  static String fix(Corruption corruption) {
    if (corruption.offset() == null) {
      return "Give the block one owner, and forget its address at the first free.";
    }
    boolean periodic =
        corruption.lastIntact().event().equals(Corruption.PERIODIC)
            || corruption.found().event().equals(Corruption.PERIODIC);
    return "The write came between the two points. To bring them closer, "
        + (periodic ? "lower guardEvery or " : "")
        + "call LeakChaser.checkGuards() around the native calls in between.";
  }

  static String fix(@Nullable String holder) {
    return holder == null
        ? "Free or close what is created there on every path, as in a finally block."
        : "Close these objects when their work is done, and remove them from " + holder + ".";
  }
}
