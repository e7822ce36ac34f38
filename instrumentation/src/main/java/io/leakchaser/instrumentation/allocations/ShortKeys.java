package io.leakchaser.instrumentation.allocations;

import java.util.concurrent.atomic.AtomicInteger;

/**
 * Hands out keys for sites that fit into an instruction. A hash needs a constant, and when the JVM
 * retransforms a class it searches the whole constant pool for each new one.
 */
public final class ShortKeys {
  static final int NONE = 0;

  /**
   * The step is odd, so that no key comes twice. It spreads a class's sites over the table of
   * sites.
   */
  private static final int STEP = 40_503;

  private final AtomicInteger issued = new AtomicInteger();

  /** Returns {@link #NONE} once they have run out. */
  int next() {
    int number = issued.get() > Character.MAX_VALUE ? 0 : issued.incrementAndGet();
    return number > Character.MAX_VALUE ? NONE : (short) (number * STEP);
  }
}
