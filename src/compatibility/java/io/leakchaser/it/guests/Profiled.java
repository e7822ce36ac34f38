package io.leakchaser.it.guests;

import java.util.ArrayList;
import java.util.List;

/** A leak among enough garbage for an allocation profiler to see. */
public final class Profiled {
  private static final List<Receipt> receipts = new ArrayList<>();
  static volatile Object garbage;

  private record Receipt(long number, long total) {}

  public static void main(String[] args) {
    for (int i = 0; i < 200_000; i++) {
      garbage = new byte[1_000];
      receipts.add(new Receipt(i, i));
    }
  }
}
