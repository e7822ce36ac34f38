package io.leakchaser.it.programs;

import io.leakchaser.LeakChaser;
import io.leakchaser.Transaction;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.ref.Reference;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;

/**
 * A long-running process that never asks for a check. It works in rounds of at least 100 ms,
 * printing each one's number. It starts to leak at once if given "leak", or else when a line is
 * typed, and halts when its input ends.
 */
public final class Server {
  static final Item[] cache = new Item[2_000];
  static final List<Item> leaked = new ArrayList<>();
  static final Random random = new Random(1);
  static volatile boolean leaking;

  public static void main(String[] args) throws InterruptedException {
    leaking = args.length > 0;
    Threads.start(Server::obeyInput);
    Item local = new Item();
    LeakChaser.assertDies(local);
    try {
      work(args.length > 0);
    } finally {
      Reference.reachabilityFence(local);
    }
  }

  static void work(boolean headStart) throws InterruptedException {
    // After this head start, a leak from the beginning grows by little in each round.
    serve(headStart ? 100_000 : 0);
    for (int round = 0; round < Integer.MAX_VALUE; round++) {
      serve(headStart ? 10 : 500);
      System.out.println("round " + round + " done");
      Thread.sleep(100);
    }
  }

  static void serve(int requests) {
    for (int i = 0; i < requests; i++) {
      request();
    }
  }

  @Transaction
  static void request() {
    Item item = new Item();
    cache[random.nextInt(cache.length)] = item;
    if (leaking) {
      leaked.add(new Item());
    }
  }

  static void obeyInput() {
    try {
      while (System.in.read() >= 0) {
        leaking = true;
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    Runtime.getRuntime().halt(0);
  }
}
