package io.leakchaser.tracker.pools;

import static io.leakchaser.tracker.pools.KernelFiles.figure;

import org.jspecify.annotations.Nullable;

/**
 * The kernel's counters for the process, which cost the same to read however large it is.
 *
 * @param anonymous resident bytes that no file is behind
 * @param shared resident bytes of shared memory, once for each time that they are mapped
 * @param hugePages bytes of huge pages that were set aside, and that no memory limit counts
 * @param addresses bytes of all mappings
 * @param data bytes of private mappings that can be written, resident or not
 */
public record ProcessStatus(
    long anonymous, long shared, long hugePages, long addresses, long data, long threads) {

  public static @Nullable ProcessStatus read(KernelFiles files) {
    String status = files.text("proc/self/status");
    return status.isEmpty()
        ? null
        : new ProcessStatus(
            anonymous(files, status),
            figure(status, "RssShmem:", 0),
            figure(status, "HugetlbPages:", 0),
            figure(status, "VmSize:", 0),
            figure(status, "VmData:", 0),
            figure(status, "Threads:", 0));
  }

  /** Kernels before 4.5, and some sandboxes, give only the total. */
  private static long anonymous(KernelFiles files, String status) {
    long anonymous = figure(status, "RssAnon:", -1);
    if (anonymous >= 0) {
      return anonymous;
    }
    // In pages: the size, the resident part, and what of that a file is behind.
    String[] pages = files.text("proc/self/statm").split(" ", -1);
    double resident = pages.length < 3 ? 1 : Math.max(1, figure(pages[1], "", 1));
    double ofFiles = pages.length < 3 ? 0 : figure(pages[2], "", 0);
    return (long) (figure(status, "VmRSS:", 0) * (1 - ofFiles / resident));
  }
}
