package io.leakchaser.it.programs;

import io.leakchaser.LeakChaser;
import io.leakchaser.Transaction;
import java.util.HashSet;
import java.util.Set;

/** One site makes two hundred million objects that all die, and then begins to leak. */
public final class LateLeak {
  static final Item[] recent = new Item[16];
  static final Set<Item> kept = new HashSet<>();

  public static void main(String[] args) {
    serve(2_000_000, false);
    for (int check = 0; check < 2; check++) {
      LeakChaser.check();
      serve(2_000_000, true);
    }
  }

  static void serve(int requests, boolean leaking) {
    for (int i = 0; i < requests; i++) {
      request(leaking && i % 10 == 0);
    }
  }

  @Transaction
  static void request(boolean leak) {
    for (int i = 0; i < 100; i++) {
      recent[i % recent.length] = new Item();
    }
    if (leak) {
      kept.add(recent[0]);
    }
  }
}
