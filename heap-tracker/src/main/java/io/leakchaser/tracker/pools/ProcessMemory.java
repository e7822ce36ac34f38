package io.leakchaser.tracker.pools;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Where the process's memory is.
 *
 * @param resident in bytes, without the page cache and mapped files
 * @param limit the container's or the machine's, in bytes; null if it is not known
 * @param parts they add up to the resident memory
 */
public record ProcessMemory(
    long resident, @Nullable Long limit, List<Part> parts, List<Level> pools) {

  /** A part of the resident memory. What no other part accounts for is named "unexplained". */
  public record Part(String name, long bytes) {}

  /** How full a pool is: in bytes or, for threads and descriptors, by their number. */
  public record Level(String pool, long used, @Nullable Long limit) {}
}
