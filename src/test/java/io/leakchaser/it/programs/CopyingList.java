package io.leakchaser.it.programs;

import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;

/** Leaks, with no transaction, into a list that allocates ever more for each new element. */
public final class CopyingList {
  static final List<byte[]> buffers = new CopyOnWriteArrayList<>();

  public static void main(String[] args) {
    for (int i = 0; i < 20_000; i++) {
      buffers.add(new byte[1_000]);
    }
    Checks.last();
  }
}
