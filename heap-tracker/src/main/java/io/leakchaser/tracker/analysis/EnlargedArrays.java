package io.leakchaser.tracker.analysis;

import io.leakchaser.tracker.graph.HeapGraph;
import io.leakchaser.tracker.paths.Holders;
import io.leakchaser.tracker.paths.Holding;
import io.leakchaser.tracker.report.Finding;
import io.leakchaser.tracker.verdict.ArrayGrowth;
import io.leakchaser.tracker.verdict.Enlargement;
import io.leakchaser.tracker.verdict.Moment;
import io.leakchaser.tracker.verdict.Verdict;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Finds the arrays that keep growing, which need leave no new object behind. */
final class EnlargedArrays {
  private static final int UNKNOWN = -1;

  /** A list, a stack or a ring has few runs of used slots. A hash table has many. */
  private static final int MOST_RUNS = 16;

  private final HeapGraph graph;
  private final Holders holders;
  private final Moment now;

  EnlargedArrays(HeapGraph graph, Holders holders, Moment now) {
    this.graph = graph;
    this.holders = holders;
    this.now = now;
  }

  /** Adds a pile for each, or overturns its holder's excuse. */
  void addTo(List<Pile> piles, List<Alive> arrays) {
    for (Alive array : arrays) {
      boolean references = graph.classOf(array.object()).isObjectArray();
      long used = references ? usedSlots(array.object()) : usedLength(array);
      if (!ArrayGrowth.keepsGrowing(array.suspect().steps(), used, now)) {
        continue;
      }
      Holding holding = holders.of(List.of(array), Alive::object).keySet().iterator().next();
      Pile entries = around(piles, holding);
      // Where the array's use is unknown, its holder's entries are the better evidence.
      boolean overruled =
          entries != null
              && entries.growth != null
              && entries.growth.verdict() != Verdict.TOO_FEW
              && used == UNKNOWN
              && entries.occasions() > 3;
      if (!overruled
          && !TestRunners.declare(holding.holder())
          && (entries == null || entries.excuse != null)) {
        Pile pile = new Pile(Finding.LEAK, holding.holder());
        pile.add(holding, List.of(array));
        pile.tops.add(holding.target());
        pile.array = array;
        piles.removeIf(other -> other.key.equals(pile.key));
        piles.add(pile);
      }
    }
  }

  private static @Nullable Pile around(List<Pile> piles, Holding holding) {
    return piles.stream().filter(pile -> pile.key.equals(holding.holder())).findAny().orElse(null);
  }

  /** Zero for a hash table, which is judged by its entries. */
  long usedSlots(int array) {
    int used = 0;
    int runs = 0;
    boolean inRun = false;
    for (int index = 0, length = graph.length(array); index < length; index++) {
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
      int bytes = graph.length(graph.reference(array.object(), "value"));
      return (bytes >> graph.number(array.object(), "coder")) + 1L;
    }
    int used = graph.usedLength(array.object());
    // Zeros may be data, and a table that is used up to its end is probably hashed.
    boolean telling = used > last || (used > last / 3 && used < 0.98 * last);
    return telling && used >= steps.get(steps.size() - 2).length() ? used : UNKNOWN;
  }
}
