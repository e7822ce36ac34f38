package io.leakchaser.tracker.pools;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** Measures what this process can run out of, beside the heap. It judges nothing. */
public interface Pools {
  /**
   * Those that this system tells, the process's among them. It is cheap enough for every second.
   */
  List<ProcessMemory.Level> levels();

  /** Takes some milliseconds. It is null where the resident memory is not known: beyond Linux. */
  @Nullable ProcessMemory memory();

  /** The warnings that hold now. Some take a minute to see, so it is called a few times in each. */
  List<Advice> advice(ProcessMemory memory);

  /** Starts to find who takes from malloc, from descriptors or, for direct memory, from Netty. */
  TakerWatch watch(String pool) throws CannotWatchException;
}
