package io.leakchaser.it.programs;

import static io.leakchaser.it.programs.RawMemory.ALLOCATE;

import java.util.ArrayList;
import java.util.List;

/** Leaks objects that point past the header of their native block, as SQLite's statements do. */
public final class BlocksWithHeaders {
  private static final int HEADER = 16;

  static final List<Statement> statements = new ArrayList<>();
  static volatile Object garbage;

  record Statement(long data) {}

  public static void main(String[] args) throws Exception {
    Threads.start(BesideTheHeap::haltWithTheInput);
    while (true) {
      statements.add(new Statement(ALLOCATE.allocateMemory(200_000) + HEADER));
      garbage = new byte[100_000];
      Thread.sleep(40);
    }
  }
}
