package io.leakchaser.tracker.walk;

import static io.leakchaser.tracker.walk.RawAccess.UNSAFE;

import io.leakchaser.tracker.graph.IntTable;
import java.util.Arrays;

/** A table outside the heap, which is short when it leaks. It takes memory as it is written. */
final class NativeInts implements IntTable {
  /** The JVM cannot reach a safepoint while a page is being zeroed. */
  private static final int PAGE_BITS = 15;

  private static final int PAGE_BYTES = Integer.BYTES << PAGE_BITS;
  private static final int IN_PAGE = (1 << PAGE_BITS) - 1;

  private long[] pages = new long[32];

  @Override
  public int get(int index) {
    int page = index >> PAGE_BITS;
    long start = page < pages.length ? pages[page] : 0;
    return start == 0 ? 0 : UNSAFE.getInt(null, start + (long) (index & IN_PAGE) * Integer.BYTES);
  }

  @Override
  public void set(int index, int value) {
    int page = index >> PAGE_BITS;
    long start = page < pages.length ? pages[page] : 0;
    UNSAFE.putInt(
        null,
        (start == 0 ? addPage(page) : start) + (long) (index & IN_PAGE) * Integer.BYTES,
        value);
  }

  private long addPage(int page) {
    if (page >= pages.length) {
      pages = Arrays.copyOf(pages, 2 * page);
    }
    pages[page] = UNSAFE.allocateMemory(PAGE_BYTES);
    UNSAFE.setMemory(pages[page], PAGE_BYTES, (byte) 0);
    return pages[page];
  }

  /** Also frees the memory, which nothing else does. */
  @Override
  public void clear() {
    for (int page = 0; page < pages.length; page++) {
      long start = pages[page];
      pages[page] = 0;
      if (start != 0) {
        UNSAFE.freeMemory(start);
      }
    }
  }
}
