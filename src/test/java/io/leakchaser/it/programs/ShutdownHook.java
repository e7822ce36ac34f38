package io.leakchaser.it.programs;

import io.leakchaser.LeakChaser;

/** Breaks an assertion, and exits with 7 through a hook that would hide the evidence. */
public final class ShutdownHook {
  static Item kept = new Item();

  public static void main(String[] args) {
    LeakChaser.assertDies(kept);
    Runtime.getRuntime().addShutdownHook(new Thread(ShutdownHook::tearDown));
    System.exit(7);
  }

  static void tearDown() {
    kept = null;
    System.out.println("torn down");
  }
}
