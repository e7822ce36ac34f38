package io.leakchaser.tracker.verdict;

import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Random;
import java.util.SplittableRandom;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;

/** The records that a program would leave, given which transactions' objects are still alive. */
final class SyntheticRun {
  final Random random;
  final int transactions;

  SyntheticRun(long seed) {
    random = new Random(new SplittableRandom(seed).nextLong());
    transactions = 10_000 + random.nextInt(30_000);
  }

  static Moment at(long transaction) {
    return new Moment(transaction, transaction * 10f, transaction / 1000f);
  }

  List<Integer> those(IntPredicate alive) {
    return IntStream.range(0, transactions).filter(alive).boxed().toList();
  }

  /** Samples ever more sparsely, as a hot site does. */
  List<Survivor> sample(Collection<Integer> births, int quota) {
    double heaviest = 1 + transactions / quota;
    List<Survivor> survivors = new ArrayList<>();
    for (int birth : births) {
      int stride = 1 + birth / quota;
      if (random.nextInt(stride) == 0) {
        survivors.add(
            new Survivor(
                at(birth),
                0,
                birth,
                stride / heaviest,
                24.0 * stride,
                new Survivor.Origin(1, 0, birth, stride)));
      }
    }
    return survivors;
  }

  Births judge(Collection<Integer> births, Moment... earlierLooks) {
    return read(sample(births, 4_096), earlierLooks);
  }

  Births read(List<Survivor> survivors, Moment... earlierLooks) {
    return Births.of(
        survivors,
        new Progress(
            Moment.START, at(transactions), List.of((long) transactions), List.of(earlierLooks)));
  }
}
