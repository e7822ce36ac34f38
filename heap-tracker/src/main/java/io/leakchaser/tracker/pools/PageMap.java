package io.leakchaser.tracker.pools;

import io.leakchaser.tracker.pools.Mappings.Range;
import java.io.DataInputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.List;

/**
 * Measures how much of some addresses is resident. The kernel's own sums, in smaps, would keep
 * other threads from mapping memory while it went through the whole heap.
 */
public final class PageMap {
  public static final long UNKNOWN = -1;

  private static final int PAGES_IN_A_READ = 256;

  /** Of a larger range, evenly spaced parts are read. */
  private static final int MOST_READS = 1024;

  private PageMap() {}

  /** In bytes, or {@link #UNKNOWN}. */
  public static long resident(KernelFiles files, List<Range> ranges) {
    long page = pageSize(files);
    if (page == UNKNOWN) {
      return UNKNOWN;
    }
    ByteBuffer entries = ByteBuffer.allocate(PAGES_IN_A_READ * Long.BYTES);
    entries.order(ByteOrder.nativeOrder());
    try (DataInputStream map = new DataInputStream(files.open("proc/self/pagemap"))) {
      long position = 0;
      double pages = 0;
      for (Range range : ranges) {
        long end = range.end() / page;
        long step = Math.max(PAGES_IN_A_READ, range.bytes() / page / MOST_READS);
        for (long first = range.start() / page; first < end; first += step) {
          long standsFor = Math.min(step, end - first);
          int count = (int) Math.min(PAGES_IN_A_READ, standsFor);
          // A file's stream also skips backwards.
          position += map.skip(first * Long.BYTES - position);
          map.readFully(entries.array(), 0, count * Long.BYTES);
          position += (long) count * Long.BYTES;
          pages += (double) present(entries, count) * standsFor / count;
        }
      }
      return Math.round(pages) * page;
    } catch (IOException e) {
      return UNKNOWN;
    }
  }

  /** An entry's top bit says that its page is in memory. */
  private static int present(ByteBuffer entries, int count) {
    int present = 0;
    for (int i = 0; i < count; i++) {
      present += entries.getLong(i * Long.BYTES) < 0 ? 1 : 0;
    }
    return present;
  }

  /** The process's size is given in bytes and in pages. It may change a little in between. */
  private static long pageSize(KernelFiles files) {
    long bytes = KernelFiles.figure(files.text("proc/self/status"), "VmSize:", 0);
    long pages = KernelFiles.figure(files.text("proc/self/statm"), "", 0);
    return bytes == 0 || pages == 0 ? UNKNOWN : Long.highestOneBit(bytes / pages * 3 / 2);
  }
}
