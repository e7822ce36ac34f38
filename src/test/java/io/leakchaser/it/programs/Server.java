package io.leakchaser.it.programs;

import io.leakchaser.Transaction;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;

/**
 * A long-running process that never asks for a check. It works in rounds of at least 100 ms,
 * printing each one's number. It leaks from the start if given "leak", begins or stops with each
 * line that is typed, and halts when its input ends.
 */
public final class Server {
  static final Item[] cache = new Item[2_000];
  static final List<Item> leaked = new ArrayList<>();
  static final Random random = new Random(1);
  static volatile boolean leaking;

  public static void main(String[] args) throws InterruptedException {
    leaking = args.length > 0;
    Threads.start(Server::obeyInput);
    for (int round = 0; round < Integer.MAX_VALUE; round++) {
      serve(500);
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
      for (int typed; (typed = System.in.read()) >= 0; ) {
        leaking ^= typed == '\n';
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    Runtime.getRuntime().halt(0);
  }
}
