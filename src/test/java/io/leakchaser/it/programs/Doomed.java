package io.leakchaser.it.programs;

import java.util.ArrayList;
import java.util.List;

/** Leaks about 10 MB a second until it dies, and never asks for a check. */
public final class Doomed {
  static final List<byte[]> sessions = new ArrayList<>();

  public static void main(String[] args) throws InterruptedException {
    while (true) {
      for (int i = 0; i < 100; i++) {
        sessions.add(new byte[1_000]);
      }
      Thread.sleep(10);
    }
  }
}
