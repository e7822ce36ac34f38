package io.leakchaser.it.programs;

import io.leakchaser.LeakChaser;
import io.leakchaser.Region;
import io.leakchaser.Transaction;
import io.leakchaser.TransactionId;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.TimeUnit;

/** Transactions whose identifiers never die, and so are judged by growth. */
public final class LivingIdentifiers {
  public static void main(String[] args) throws Exception {
    Scenarios.create(LivingIdentifiers.class);
    Scenarios.serve(0, 5_000);
    Checks.last();
  }

  public static final class LeakUnderALiteralIsFound implements Scenarios.Repeated {
    @Reported final Set<Item> kept = new HashSet<>();

    @Override
    public void request(int i) {
      try (Region region = LeakChaser.transaction("literal")) {
        kept.add(new Item());
      }
    }
  }

  public static final class LeakThatHoldsItsIdentifierIsFound implements Scenarios.Repeated {
    record Entry(Object query) {}

    @Reported(type = Entry.class)
    final List<Entry> kept = new ArrayList<>();

    @Override
    public void request(int i) {
      answer(new Object());
    }

    @Transaction
    void answer(@TransactionId Object query) {
      kept.add(new Entry(query));
    }
  }

  public static final class TurnoverUnderAnEnumIsNoLeak implements Scenarios.Repeated {
    final Item[] ring = new Item[50];

    @Override
    public void request(int i) {
      try (Region region = LeakChaser.transaction(TimeUnit.DAYS)) {
        ring[i % ring.length] = new Item();
      }
    }
  }

  public static final class IdentifierThatDiesIsNoCauseForAWarning implements Scenarios.Repeated {
    @Override
    public void request(int i) {
      try (Region region = LeakChaser.transaction(new Object())) {
        new Item().use();
      }
    }
  }
}
