package io.leakchaser.tracker.pools;

import io.leakchaser.tracker.pools.ProcessMemory.Part;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Finds the two ways in which a process with no leak outgrows its limit. */
public final class Advisor {
  private static final long MB = 1 << 20;

  /** What the advised heap leaves of the limit is for the collector's tables and for warming up. */
  private static final double USABLE = 0.85;

  private static final long SMALLEST_HEAP = 16 * MB;

  /** The compiler's working memory comes and goes within seconds. */
  private static final Duration RETAINED_FOR = Duration.ofMinutes(1);

  private static final Map<String, String> RELEASE_SETTINGS =
      Map.of(
          "glibc",
          "Set MALLOC_ARENA_MAX=2 in the environment, or add -XX:TrimNativeHeapInterval=30000 if"
              + " the JVM has it.",
          "jemalloc",
          "Set MALLOC_CONF=background_thread:true,dirty_decay_ms:1000 in the environment.",
          "tcmalloc",
          "Set TCMALLOC_RELEASE_RATE=10 in the environment.");

  private @Nullable Duration retainingSince;

  /**
   * What holds now, given what was seen before.
   *
   * @param heapMaximum how much of the limit a full heap would take
   * @param allocator its name, if it is known
   * @param now on any clock that only goes forward
   */
  public List<Advice> advise(
      ProcessMemory memory, long heapMaximum, @Nullable String allocator, Duration now) {
    List<Advice> advice = new ArrayList<>();
    Long limit = memory.limit();
    if (limit == null) {
      return advice;
    }
    long rest = memory.resident() - part(memory, PoolNames.HEAP);
    // By default the heap gets a quarter. With so little, it is the rest that is too large.
    if (heapMaximum + rest > limit && heapMaximum > limit / 3) {
      advice.add(heapTooLarge(heapMaximum, rest, limit));
    }
    long retained = part(memory, MemoryClaims.KEPT_FREE);
    if (!matters(retained, memory.resident(), limit)) {
      retainingSince = null;
    } else if (retainingSince == null) {
      retainingSince = now;
    } else if (now.minus(retainingSince).compareTo(RETAINED_FOR) >= 0) {
      advice.add(allocatorRetains(retained, memory.resident(), allocator));
    }
    return advice;
  }

  /** It is a fifth of a small container, or a large share of a large process. */
  private static boolean matters(long retained, long resident, long limit) {
    return retained >= Math.max(64 * MB, Math.min(limit / 5, Math.max(256 * MB, resident / 4)));
  }

  private static Advice heapTooLarge(long heapMaximum, long rest, long limit) {
    long fits = ((long) (limit * USABLE) - rest) / SMALLEST_HEAP * SMALLEST_HEAP;
    long needed = (long) ((heapMaximum + rest) / USABLE);
    return new Advice(
        "heap-too-large",
        "The heap may grow to "
            + megabytes(heapMaximum)
            + " and the rest of the process takes "
            + megabytes(rest)
            + ", but its limit is "
            + megabytes(limit)
            + ". Garbage alone can get it killed. "
            + (fits < SMALLEST_HEAP ? "Raise" : "Set -Xmx" + fits / MB + "m, or raise")
            + " the limit to "
            + megabytes(needed)
            + ".");
  }

  private static Advice allocatorRetains(long retained, long resident, @Nullable String allocator) {
    String name = allocator == null ? "malloc" : allocator;
    return new Advice(
        "allocator-retains",
        "Of the process's "
            + megabytes(resident)
            + ", "
            + megabytes(retained)
            + " have been freed, but "
            + name
            + " has not given them back. "
            + RELEASE_SETTINGS.getOrDefault(name, "See its settings for releasing memory."));
  }

  private static long part(ProcessMemory memory, String name) {
    for (Part part : memory.parts()) {
      if (part.name().equals(name)) {
        return part.bytes();
      }
    }
    return 0;
  }

  private static String megabytes(long bytes) {
    return (bytes + MB / 2) / MB + " MB";
  }
}
