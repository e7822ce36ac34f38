package io.leakchaser.tracker.pools;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;

/**
 * What the list of the process's mappings shows.
 *
 * @param stacks some of the threads' stacks, all of the usual size
 * @param heapIsShared whether the heap is in shared memory, as ZGC's is
 */
public record Mappings(List<Range> stacks, boolean heapIsShared) {
  private static final int MOST_STACKS = 256;
  private static final long LARGEST_GUARD = 256 << 10;

  /** Addresses. */
  public record Range(long start, long end) {
    public long bytes() {
      return end - start;
    }
  }

  /** A stack is private memory right above a small guard. Nothing else marks it. */
  public static Mappings read(KernelFiles files) {
    List<Range> stacks = new ArrayList<>();
    boolean heapIsShared = false;
    try (BufferedReader lines =
        new BufferedReader(new InputStreamReader(files.open("proc/self/maps"), ISO_8859_1))) {
      long guardEnd = -1;
      // The heap is mapped below the stacks, so the rest has nothing more to tell.
      for (String line; stacks.size() < MOST_STACKS && (line = lines.readLine()) != null; ) {
        // 7f01a000-7f02b000 rw-p 00000000 00:00 0    NAME
        int dash = line.indexOf('-');
        int space = line.indexOf(' ');
        Range range =
            new Range(
                Long.parseUnsignedLong(line, 0, dash, 16),
                Long.parseUnsignedLong(line, dash + 1, space, 16));
        heapIsShared |= line.contains("/memfd:java_heap");
        boolean anonymous = !line.contains("/");
        if (anonymous && range.start() == guardEnd && line.startsWith(" rw-p", space)) {
          stacks.add(range);
        }
        boolean isGuard = line.startsWith(" ---p", space) && range.bytes() <= LARGEST_GUARD;
        guardEnd = anonymous && isGuard ? range.end() : -1;
      }
    } catch (IOException e) {
      // Only Linux has the list.
    }
    return new Mappings(ofUsualSize(stacks), heapIsShared);
  }

  /** Other memory also comes to lie above a small gap, but in any size. */
  private static List<Range> ofUsualSize(List<Range> ranges) {
    if (!ranges.isEmpty()) {
      ranges.sort(Comparator.comparingLong(Range::bytes));
      long median = ranges.get(ranges.size() / 2).bytes();
      ranges.removeIf(range -> Math.abs(range.bytes() - median) > median / 8);
    }
    return ranges;
  }

  /** The size of a stack, or 0 if none was found. */
  public long usualStack() {
    return stacks.isEmpty() ? 0 : stacks.get(stacks.size() / 2).bytes();
  }
}
