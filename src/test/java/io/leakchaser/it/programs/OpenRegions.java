package io.leakchaser.it.programs;

import io.leakchaser.LeakChaser;
import io.leakchaser.Mode;
import io.leakchaser.Region;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.function.Consumer;

/** Leaves regions open in the way that its argument names. */
public final class OpenRegions {
  static final List<Item> leaked = new ArrayList<>();
  static Item shared;
  static Item ofSession;

  public static void main(String[] args) {
    if (args[0].equals("deep")) {
      nestTooDeeply();
    } else {
      recurse(50);
      Consumer<Integer> server = new Server();
      for (int i = 0; i < 1_000; i++) {
        server.accept(i);
      }
      LeakChaser.share();
      for (int i = 0; i < 200; i++) {
        recurse(0);
      }
    }
    Checks.last();
  }

  /** Its bridge method is on the stack too, and is no recursion. */
  public static final class Server implements Consumer<Integer> {
    @Override
    public void accept(Integer request) {
      Region region = LeakChaser.transaction(Mode.CHECK);
      if (request > 0) {
        leaked.add(new Item());
        region.close();
      }
    }
  }

  static void recurse(int depth) {
    try (Region region = LeakChaser.transaction(Mode.CHECK)) {
      if (depth > 0) {
        recurse(depth - 1);
      }
    }
  }

  static void nestTooDeeply() {
    Deque<Region> open = new ArrayDeque<>();
    Object session = leaked;
    for (int i = 0; i < 1_500; i++) {
      open.push(LeakChaser.transaction(new Object()));
      shared = LeakChaser.share(Item::new);
      try (Region mayLast = LeakChaser.transaction(session)) {
        ofSession = new Item();
      }
    }
    while (!open.isEmpty()) {
      open.pop().close();
    }
    new Server().accept(1);
  }
}
