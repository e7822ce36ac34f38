package io.leakchaser.tracker.dumps;

import io.leakchaser.tracker.graph.HeapClass;
import io.leakchaser.tracker.graph.IntTable;
import io.leakchaser.tracker.graph.ReferenceVisitor;
import io.leakchaser.tracker.paths.SearchedHeap;
import io.leakchaser.tracker.report.Finding;
import io.leakchaser.tracker.report.FindingIds;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;

/**
 * The objects whose paths were lost when a dump was cut short. A reader can do little with
 * "byte[]", so arrays and the JDK's objects count towards the first other object that leads to
 * them.
 */
final class Pathless implements ReferenceVisitor {
  private final SearchedHeap heap;

  private final BitSet counted = new BitSet();
  private final IntTable open;
  private int openCount;

  private Pathless(SearchedHeap heap) {
    this.heap = heap;

    open = heap.graph().newTable();
  }

  /** Some objects of one class. */
  private static final class Tally {
    long count;
    long bytes;

    void add(long size) {
      count++;
      bytes += size;
    }
  }

  /** A finding for each class that has a tenth of so many bytes, and a note for each other. */
  static List<Finding> largest(DumpCensus dump, long total) {
    List<Finding> findings = new ArrayList<>();
    new Pathless(dump.heap())
        .count()
        .forEach(
            (name, tally) -> {
              String share =
                  String.format(
                      Locale.ROOT,
                      "take %.1f%% of what could be read",
                      100.0 * tally.bytes / total);
              boolean large = 10 * tally.bytes >= total;
              findings.add(
                  Finding.builder(
                          FindingIds.of(List.of(Finding.ACCUMULATION, name)),
                          Finding.ACCUMULATION,
                          name)
                      .count(tally.count)
                      .bytes(tally.bytes)
                      .explanation(large ? "They " + share + ", and may be alive or dead." : null)
                      .reason(large ? null : "they " + share)
                      .build());
            });
    return findings;
  }

  private Map<String, Tally> count() {
    Map<String, Tally> byName = new TreeMap<>();
    for (int object = 0; object < heap.graph().size(); object++) {
      if (isLeft(object) && !isPart(object)) {
        tallyOf(object, byName).add(bytesWithParts(object));
      }
    }
    for (int object = 0; object < heap.graph().size(); object++) {
      if (isLeft(object)) {
        tallyOf(object, byName).add(heap.bytesOf(object));
      }
    }
    return byName;
  }

  private Tally tallyOf(int object, Map<String, Tally> byName) {
    return byName.computeIfAbsent(heap.graph().classOf(object).stableName(), absent -> new Tally());
  }

  private long bytesWithParts(int object) {
    long bytes = 0;
    take(object);
    while (openCount > 0) {
      int next = open.get(--openCount);
      bytes += heap.bytesOf(next);
      heap.graph().forEachReference(next, this);
    }
    return bytes;
  }

  @Override
  public void visit(int field, int target) {
    if (!heap.roles().isWeak(field) && isLeft(target) && isPart(target)) {
      take(target);
    }
  }

  private void take(int object) {
    counted.set(object);
    open.set(openCount++, object);
  }

  private boolean isLeft(int object) {
    return !counted.get(object) && !heap.tree().isAlive(object);
  }

  private boolean isPart(int object) {
    HeapClass type = heap.graph().classOf(object);
    return type.isArray() || heap.roles().isJdk(type);
  }
}
