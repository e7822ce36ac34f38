package io.leakchaser.agent.report;

import io.leakchaser.tracker.pools.ProcessMemory;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The process's memory as bars.
 *
 * @param parts shares of the resident memory, the largest first
 * @param pools how much of each limit is used
 */
record ProcessPicture(String scale, List<Bar> parts, List<Bar> pools) {
  private static final double NEARLY_FULL = 0.9;

  /** {@code width} is a percentage, or null where there is nothing to measure against. */
  record Bar(String name, String size, @Nullable String width, boolean nearlyFull) {}

  static ProcessPicture of(ProcessMemory process) {
    long resident = process.resident();
    Long limit = process.limit();
    return new ProcessPicture(
        Words.bytes((double) resident)
            + " resident"
            + (limit == null ? "" : ", of a limit of " + Words.bytes(limit.doubleValue())),
        process.parts().stream()
            .sorted(Comparator.comparingLong(ProcessMemory.Part::bytes).reversed())
            .map(
                part ->
                    new Bar(
                        part.name(),
                        Words.share(part.bytes(), resident),
                        Words.width(part.bytes(), resident),
                        false))
            .toList(),
        process.pools().stream().map(ProcessPicture::bar).toList());
  }

  private static Bar bar(ProcessMemory.Level level) {
    String name = PoolWording.name(level.pool());
    String used = amount(level.pool(), level.used());
    Long limit = level.limit();
    return limit == null
        ? new Bar(name, used + ", no known limit", null, false)
        : new Bar(
            name,
            used + " of " + amount(level.pool(), limit),
            Words.width(level.used(), limit),
            level.used() >= NEARLY_FULL * limit);
  }

  private static String amount(String pool, long amount) {
    return PoolWording.isCounted(pool) ? Words.number(amount) : Words.bytes((double) amount);
  }
}
