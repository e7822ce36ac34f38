package io.leakchaser.it.programs;

import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;

/** Leaks, with no transaction, into a list that allocates ever more for each new element. */
public final class CopyingList {
  @SuppressWarnings("ArrayRecordComponent")
  private record Listener(byte[] state) {}

  static final List<Listener> listeners = new CopyOnWriteArrayList<>();

  public static void main(String[] args) {
    for (int i = 0; i < 20_000; i++) {
      listeners.add(new Listener(new byte[1_000]));
    }
    Checks.last();
  }
}
