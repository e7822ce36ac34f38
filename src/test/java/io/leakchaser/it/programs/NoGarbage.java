package io.leakchaser.it.programs;

import java.util.ArrayList;
import java.util.List;
import java.util.logging.LogManager;

/**
 * Keeps all of the 100 MB that it allocates, so no collection frees anything. When its input ends,
 * it chooses a log manager, as application servers do.
 */
public final class NoGarbage {
  public static final class OwnManager extends LogManager {}

  static final List<byte[]> kept = new ArrayList<>();

  public static void main(String[] args) throws Exception {
    // Lets the garbage of the start be collected first.
    Thread.sleep(1_000);
    for (int i = 0; i < 1_000; i++) {
      kept.add(new byte[100_000]);
      Thread.sleep(1);
    }
    System.in.read();
    System.setProperty("java.util.logging.manager", OwnManager.class.getName());
    System.out.println(LogManager.getLogManager().getClass().getSimpleName());
  }
}
