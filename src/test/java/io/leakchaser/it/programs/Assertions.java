package io.leakchaser.it.programs;

import io.leakchaser.LeakChaser;

/** The three assertions. */
public final class Assertions {
  public static final String MESSAGE = "an item goes with its owner";

  public static void main(String[] args) throws Exception {
    Scenarios.runOnce(Assertions.class);
    Checks.last();
  }

  public static final class DiesBeforeFailsWhenOnlyTheSecondIsDead implements Scenarios.Once {
    @Reported(count = 1)
    final Item kept = new Item();

    @Override
    public void run() {
      LeakChaser.assertDiesBefore(kept, new Object(), MESSAGE);
    }
  }

  static final class DyingTogetherPasses implements Scenarios.Once {
    @Override
    public void run() {
      LeakChaser.assertDiesBefore(new Item(), new Object());
    }
  }

  static final class DyingFirstPasses implements Scenarios.Once {
    final Object owner = new Object();

    @Override
    public void run() {
      LeakChaser.assertDiesBefore(new Item(), owner);
    }
  }

  static final class LivingTogetherPasses implements Scenarios.Once {
    final Item kept = new Item();
    final Object owner = new Object();

    @Override
    public void run() {
      LeakChaser.assertDiesBefore(kept, owner);
    }
  }

  static final class DiesBeforeAllocFailsOnceAnotherIsMade implements Scenarios.Once {
    static final class Screen {}

    @Reported(type = Screen.class, count = 1)
    final Screen kept = new Screen();

    Screen next;

    @Override
    public void run() {
      LeakChaser.assertDiesBeforeAlloc(kept, kept);
      next = new Screen();
    }
  }

  static final class DiesBeforeAllocTakesAClass implements Scenarios.Once {
    static final class Page {}

    @Reported(count = 1)
    final Item kept = new Item();

    Page next;

    @Override
    public void run() throws InterruptedException {
      LeakChaser.assertDiesBeforeAlloc(kept, Page.class);
      Threads.start(() -> next = new Page()).join();
    }
  }

  static final class DiesBeforeAllocPassesUntilAnotherIsMade implements Scenarios.Once {
    static final class Panel {}

    final Panel earlier = new Panel();
    final Panel kept = new Panel();

    @Override
    public void run() {
      LeakChaser.assertDiesBeforeAlloc(kept, kept);
    }
  }

  static final class DiesBeforeAllocPassesForASubclass implements Scenarios.Once {
    static class Window {}

    static final class Dialog extends Window {}

    final Window kept = new Window();
    Window next;

    @Override
    public void run() {
      LeakChaser.assertDiesBeforeAlloc(kept, kept);
      next = new Dialog();
    }
  }

  static final class OneAtATimePasses implements Scenarios.Once {
    static final class Tab {}

    Tab current;

    @Override
    public void run() {
      for (int i = 0; i < 10; i++) {
        current = new Tab();
        LeakChaser.assertDiesBeforeAlloc(current, current);
      }
    }
  }

  static final class DiesFailsWhileAlive implements Scenarios.Once {
    @Reported(count = 1)
    final Item kept = new Item();

    @Override
    public void run() {
      LeakChaser.assertDies(kept);
    }
  }

  static final class DiesPassesOnceDead implements Scenarios.Once {
    Item kept = new Item();

    @Override
    public void run() {
      LeakChaser.assertDies(kept);
      kept = null;
    }
  }

  static final class OneFailureAmongManyAssertionsIsFound implements Scenarios.Once {
    @Reported(count = 1)
    Item kept;

    @Override
    public void run() {
      for (int i = 0; i < 50_000; i++) {
        Item item = new Item();
        LeakChaser.assertDies(item);
        if (i == 43_210) {
          kept = item;
        }
      }
    }
  }
}
