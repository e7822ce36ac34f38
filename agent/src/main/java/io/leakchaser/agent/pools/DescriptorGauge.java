package io.leakchaser.agent.pools;

import io.leakchaser.tracker.pools.CostBudget;
import io.leakchaser.tracker.pools.KernelFiles;
import io.leakchaser.tracker.pools.PoolNames;
import io.leakchaser.tracker.pools.ProcessMemory.Level;
import io.leakchaser.tracker.pools.SystemLimits;
import java.io.IOException;
import java.nio.file.DirectoryIteratorException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/**
 * Open files, sockets and the like. It uses no {@code File}, for {@link ChannelOpener}'s reason.
 */
final class DescriptorGauge {
  /** A listing takes these itself. */
  private static final int OF_A_LISTING = 2;

  private final Path folder;
  private final CostBudget budget = new CostBudget(System::nanoTime, Long.MAX_VALUE);
  private long open;

  DescriptorGauge(KernelFiles files) {
    Path onLinux = files.file("proc/self/fd").toPath();
    folder = Files.exists(onLinux) ? onLinux : files.file("dev/fd").toPath();
  }

  @Nullable Level read(SystemLimits limits) {
    try {
      // Since Linux 6.2, the folder's size is their number.
      long size = folder.endsWith("self/fd") ? Files.size(folder) : 0;
      if (size > 0) {
        open = size;
      } else if (budget.begin()) {
        open = list();
      }
    } catch (IOException | DirectoryIteratorException e) {
      // None is left for the listing, or this system has no such folder. The last figure stands.
    }
    return open == 0
        ? null
        : new Level(PoolNames.DESCRIPTORS, open, SystemLimits.orNull(limits.descriptors()));
  }

  private long list() throws IOException {
    try (DirectoryStream<Path> numbers = Files.newDirectoryStream(folder)) {
      long count = 0;
      for (Path unused : numbers) {
        count++;
      }
      return count - OF_A_LISTING;
    } finally {
      budget.end();
    }
  }
}
