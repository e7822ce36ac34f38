package io.leakchaser.agent.report;

import io.leakchaser.tracker.report.Finding;
import io.leakchaser.tracker.report.Report;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The largest holders as bars.
 *
 * @param scale what a full bar stands for
 * @param rest the part of the live heap that is in no bar, where that is known
 */
record HeapPicture(String scale, List<Bar> bars, @Nullable Rest rest) {
  private static final int MOST_BARS = 12;

  /** {@code width} is a percentage. */
  record Bar(FindingView view, String name, String size, String width) {}

  record Rest(String size, String width) {}

  /** Returns null where there is nothing to compare. */
  static @Nullable HeapPicture of(Report report) {
    boolean whole = !report.dumps().isEmpty();
    List<Finding> largest =
        Stream.concat(report.findings().stream(), report.notes().stream())
            .filter(one -> one.bytes() > 0 && one.corruption() == null && one.offHeap() == null)
            .filter(one -> one.holder() != null && PoolWording.isHeap(one))
            .sorted(Comparator.comparingLong(Finding::bytes).reversed())
            .limit(MOST_BARS)
            .toList();
    if (largest.size() < (whole ? 1 : 2)) {
      return null;
    }
    long sum = largest.stream().mapToLong(Finding::bytes).sum();
    long full =
        whole ? Math.max(sum, report.dumps().get(report.dumps().size() - 1).liveBytes()) : sum;
    return new HeapPicture(
        whole
            ? "shares of the live heap, " + Words.bytes((double) full)
            : "shares of the " + Words.bytes((double) full) + " that these holders retain",
        largest.stream()
            .map(
                one ->
                    new Bar(
                        FindingView.of(one, report),
                        Objects.requireNonNull(one.holder()),
                        Words.share(one.bytes(), full),
                        Words.width(one.bytes(), full)))
            .toList(),
        full > sum ? new Rest(Words.share(full - sum, full), Words.width(full - sum, full)) : null);
  }
}
