package io.leakchaser.tracker.analysis;

import io.leakchaser.tracker.graph.HeapGraph;
import io.leakchaser.tracker.paths.Holders;
import io.leakchaser.tracker.paths.Holding;
import io.leakchaser.tracker.report.Finding;
import io.leakchaser.tracker.verdict.ArrayGrowth;
import io.leakchaser.tracker.verdict.Births;
import io.leakchaser.tracker.verdict.Enlargement;
import java.util.List;

/** Finds the arrays that keep growing, which need leave no new object behind. */
final class EnlargedArrays {
  private static final int UNKNOWN = -1;

  /** A list, a stack or a ring has few runs of used slots. A hash table has many. */
  private static final int MOST_RUNS = 16;

  /** An array this long is worth watching, whatever is known of its earlier lengths. */
  private static final int LONG = 1 << 16;

  private final HeapGraph graph;
  private final Holders holders;
  private final Question question;

  EnlargedArrays(HeapGraph graph, Holders holders, Question question) {
    this.graph = graph;
    this.holders = holders;
    this.question = question;
  }

  /** Adds a pile for each, unless the objects in it make a better one. */
  void addTo(List<Pile> piles, List<Alive> arrays) {
    for (Alive array : arrays) {
      List<Enlargement> steps = array.suspect().steps();
      boolean isLong = steps.get(steps.size() - 1).length() >= LONG;
      if (steps.size() < ArrayGrowth.FEWEST_STEPS && !isLong) {
        continue;
      }
      boolean references = graph.classOf(array.object()).isObjectArray();
      long used = references ? usedSlots(array.object()) : usedLength(array);
      boolean grows = ArrayGrowth.keepsGrowing(steps, used, question.now());
      if (grows || (isLong && used != 0 && steps.size() > 1)) {
        add(piles, array, grows, used);
      }
    }
  }

  private void add(List<Pile> piles, Alive array, boolean grows, long used) {
    Holding holding = holders.of(List.of(array), Alive::object).keySet().iterator().next();
    Pile entries =
        piles.stream().filter(pile -> pile.key.equals(holding.holder())).findAny().orElse(null);
    boolean hasEntries = entries != null && entries.occasions() > Pile.FEW_OCCASIONS;
    // Where the array's use is unknown, its holder's entries are the better evidence.
    boolean overruled =
        entries != null
            && (entries.array == null
                ? hasEntries
                    && (entries.isCandidate
                        || !grows
                        || (used == UNKNOWN && entries.births.pattern() != Births.Pattern.TOO_FEW))
                : entries.isCandidate);
    if (!overruled) {
      Pile pile = new Pile(Finding.LEAK, holding.holder());
      pile.add(holding, List.of(array));
      pile.tops.add(holding.target());
      pile.array = array;
      pile.settle(
          Births.only(
              grows ? Births.Pattern.STEADY : Births.Pattern.TOO_FEW, question.progress().start()),
          question);
      piles.removeIf(other -> other.key.equals(pile.key));
      piles.add(pile);
    }
  }

  /** Zero for a hash table, which is judged by its entries. */
  private long usedSlots(int array) {
    int used = 0;
    int runs = 0;
    boolean inRun = false;
    for (int index = 0, length = graph.length(array);
        index < length && runs <= MOST_RUNS;
        index++) {
      boolean filled = graph.element(array, index) != HeapGraph.NONE;
      used += filled ? 1 : 0;
      runs += filled && !inRun ? 1 : 0;
      inRun = filled;
    }
    return runs > MOST_RUNS ? 0 : used;
  }

  private long usedLength(Alive array) {
    List<Enlargement> steps = array.suspect().steps();
    int last = steps.get(steps.size() - 1).length();
    if (!graph.classOf(array.object()).isArray()) {
      int value = graph.reference(array.object(), "value");
      return value == HeapGraph.NONE
          ? UNKNOWN
          : (graph.length(value) >> graph.number(array.object(), "coder")) + 1L;
    }
    int used = graph.usedLength(array.object());
    // Zeros may be data, and a table that is used up to its end is probably hashed.
    boolean telling = used > last || (used > last / 3 && used < 0.98 * last);
    return telling && steps.size() > 1 && used >= steps.get(steps.size() - 2).length()
        ? used
        : UNKNOWN;
  }
}
