package io.leakchaser.it.programs;

import io.leakchaser.LeakChaser;
import java.io.IOException;
import java.lang.ref.Reference;

/** Breaks an assertion about a local variable of a method that goes on running. */
public final class LongMethod {
  public static void main(String[] args) throws IOException {
    Item local = new Item();
    LeakChaser.assertDies(local);
    System.gc();
    try {
      System.in.read();
    } finally {
      Reference.reachabilityFence(local);
    }
    Runtime.getRuntime().halt(0);
  }
}
