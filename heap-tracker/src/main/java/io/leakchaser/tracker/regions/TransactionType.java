package io.leakchaser.tracker.regions;

import io.leakchaser.tracker.run.Clock;
import io.leakchaser.tracker.run.Moment;
import java.lang.ref.Reference;
import java.lang.ref.WeakReference;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** All transactions of one name and mode. */
public final class TransactionType {
  private static final int FEWEST_WITNESSES = 3;

  private final String name;
  private final boolean check;
  private final LongAdder ended = new LongAdder();

  /** The identifiers of the 1st, 2nd, 4th, 8th... transaction, to tell whether any of them die. */
  private final Queue<WeakReference<Object>> witnesses = new ConcurrentLinkedQueue<>();

  private static final int MOST_WITNESSES = 12;
  private volatile int witnessed;
  private volatile boolean immortal;

  /** How many transactions of all types had ended when the first of this one began. */
  private final long earlierOfAll;

  private final Clock clock;
  private final int number;

  TransactionType(String name, boolean check, Clock clock) {
    this.clock = clock;
    earlierOfAll = clock.transactions();
    number = clock.addType(ended);
    this.name = name;
    this.check = check;
  }

  public String name() {
    return name;
  }

  public boolean isCheck() {
    return check;
  }

  public long count() {
    return ended.sum();
  }

  /** A type that came too late for a clock of its own is taken to keep its share of all. */
  public double endedBetween(Moment from, Moment to) {
    if (number != Clock.NO_NUMBER) {
      return (double) (to.transactionsOf(number) - from.transactionsOf(number));
    }
    double share = count() / (double) Math.max(1, clock.transactions() - earlierOfAll);
    return Math.min(1, share)
        * Math.max(0, to.transactions() - Math.max(from.transactions(), earlierOfAll));
  }

  /** Only a walk or a whole-heap collection can tell whether an identifier is alive. */
  public boolean identifiersStayAlive(Predicate<Reference<?>> isAlive) {
    int alive = 0;
    for (WeakReference<Object> witness : witnesses) {
      alive += isAlive.test(witness) ? 1 : 0;
    }
    return immortal || (alive >= FEWEST_WITNESSES && alive >= witnessed - 1);
  }

  void ended(@Nullable Object identifier) {
    ended.increment();
    int seen = witnessed;
    if (identifier != null && seen < MOST_WITNESSES && count() >= 1L << seen) {
      witnessed = seen + 1;
      witnesses.add(new WeakReference<>(identifier));
      if (identifier instanceof Enum || identifier instanceof Class) {
        immortal = true;
      }
    }
  }
}
