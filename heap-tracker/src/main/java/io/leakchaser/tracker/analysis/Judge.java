package io.leakchaser.tracker.analysis;

import io.leakchaser.tracker.paths.Holding;
import io.leakchaser.tracker.verdict.Growth;
import io.leakchaser.tracker.verdict.Survivor;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntUnaryOperator;

/** Applies the growth verdict to piles, and keeps their populations for later checks. */
final class Judge {
  private final Question question;
  private final long[] typeCounts;
  private final IntUnaryOperator descendants;
  private final Map<String, Long> populations = new HashMap<>();

  Judge(Question question, IntUnaryOperator descendants) {
    this.question = question;
    this.descendants = descendants;
    typeCounts = question.typeCounts().stream().mapToLong(Long::longValue).toArray();
  }

  long population(Pile pile) {
    return pile.tops.stream().mapToLong(descendants::applyAsInt).sum();
  }

  int population(Holding holding) {
    return descendants.applyAsInt(holding.target());
  }

  void judge(Pile pile) {
    populations.put(pile.key, population(pile));
    List<Growth.Census> earlier =
        question.earlier().stream()
            .map(
                past ->
                    new Growth.Census(past.moment(), past.byHolder().getOrDefault(pile.key, 0L)))
            .toList();
    pile.growth = growth(pile, earlier);
    pile.excuse = pile.growth.isLeak() ? null : pile.growth.verdict().reason();
    if (pile.excuse == null && TestRunners.declare(pile.key)) {
      pile.excuse = TestRunners.EXCUSE;
    }
  }

  boolean pilesUp(Pile pile) {
    return growth(pile, List.of()).isLeak();
  }

  Populations populations() {
    return new Populations(question.now(), populations);
  }

  private Growth growth(Pile pile, List<Growth.Census> earlier) {
    List<Survivor> survivors = pile.survivors.stream().map(Alive::survivor).toList();
    Growth.Census now = new Growth.Census(question.now(), population(pile));
    return Growth.of(survivors, now, typeCounts, earlier);
  }
}
