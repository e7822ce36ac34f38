package io.leakchaser.it.programs;

import java.util.ArrayList;
import java.util.List;

/** Leaks in a loop, and exits at once. */
public final class TenLines {
  static final List<byte[]> kept = new ArrayList<>();

  public static void main(String[] args) {
    for (int i = 0; i < 100_000; i++) {
      kept.add(new byte[64]);
    }
  }
}
