package io.leakchaser.tracker.pools;

import static io.leakchaser.tracker.pools.KernelFiles.UNLIMITED;
import static io.leakchaser.tracker.pools.KernelFiles.figure;

import org.jspecify.annotations.Nullable;

/**
 * What the kernel allows the process. Each may be {@link KernelFiles#UNLIMITED}.
 *
 * @param memory resident bytes: the container's, or else the machine's
 * @param addresses bytes of all mappings
 * @param data bytes of private mappings that can be written
 */
public record SystemLimits(long memory, long threads, long descriptors, long addresses, long data) {

  /** The process's limit, if one is given, replaces the container's. */
  public static SystemLimits read(KernelFiles files, @Nullable Long processLimit) {
    String own = files.text("proc/self/limits");
    boolean isRoot = figure(files.text("proc/self/status"), "Uid:", -1) == 0;
    return new SystemLimits(
        processLimit == null ? memory(files) : processLimit,
        least(
            new ControlGroup(files, "pids").least("pids.max", ""),
            isRoot ? UNLIMITED : figure(own, "Max processes", UNLIMITED),
            files.number("proc/sys/kernel/threads-max"),
            files.number("proc/sys/kernel/pid_max"),
            stacksThatCanBeMapped(files)),
        figure(own, "Max open files", UNLIMITED),
        figure(own, "Max address space", UNLIMITED),
        figure(own, "Max data size", UNLIMITED));
  }

  private static long memory(KernelFiles files) {
    ControlGroup group = new ControlGroup(files, "memory");
    return least(
        figure(files.text("proc/meminfo"), "MemTotal:", UNLIMITED),
        group.least("memory.max", ""),
        group.least("memory.limit_in_bytes", ""),
        // In version 1, this also covers the groups that a container cannot see.
        group.least("memory.stat", "hierarchical_memory_limit"));
  }

  /** A stack and its guard are a mapping each. */
  private static long stacksThatCanBeMapped(KernelFiles files) {
    long mappings = files.number("proc/sys/vm/max_map_count");
    return mappings == UNLIMITED ? UNLIMITED : mappings / 2;
  }

  private static long least(long... limits) {
    long least = UNLIMITED;
    for (long limit : limits) {
      least = Math.min(least, limit);
    }
    return least;
  }

  /** As reports give a limit. */
  public static @Nullable Long orNull(long limit) {
    return limit == UNLIMITED ? null : limit;
  }
}
