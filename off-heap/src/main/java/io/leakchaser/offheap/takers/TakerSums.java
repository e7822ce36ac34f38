package io.leakchaser.offheap.takers;

import io.leakchaser.tracker.pools.Taker;
import io.leakchaser.tracker.pools.Taker.Amount;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Adds samples up by taker. */
final class TakerSums {
  /** Enough to tell a holder by, at a few kilobytes for each taker. */
  private static final int MOST_HANDLES = 128;

  private final Map<String, Sum> byKey = new TreeMap<>();

  /** The sample was taken with a chance of one in `weight`. */
  void add(TakingSite site, @Nullable Long handle, long bytes, long weight) {
    Sum sum = byKey.computeIfAbsent(site.key(), key -> new Sum());
    sum.count.add(1, weight);
    sum.bytes.add(bytes, weight);
    sum.shares.merge(site, (double) Math.max(1, bytes) * weight, Double::sum);
    if (handle != null && sum.handles.size() < MOST_HANDLES) {
      sum.handles.put(handle, bytes);
    }
  }

  List<Taker> takers() {
    return byKey.values().stream()
        .map(Sum::toTaker)
        .sorted(
            Comparator.comparingDouble((Taker taker) -> -taker.bytes().value())
                .thenComparingDouble(taker -> -taker.count().value()))
        .toList();
  }

  private static final class Sum {
    final Total count = new Total();
    final Total bytes = new Total();
    final Map<TakingSite, Double> shares = new HashMap<>();
    final Map<Long, Long> handles = new HashMap<>();

    Taker toTaker() {
      TakingSite largest =
          Collections.max(shares.entrySet(), Map.Entry.comparingByValue()).getKey();
      return new Taker(
          largest.key(),
          largest.stack(),
          largest.library(),
          count.toAmount(),
          bytes.toAmount(),
          Map.copyOf(handles));
    }
  }

  /** Horvitz and Thompson's estimate, for samples that were drawn independently. */
  private static final class Total {
    private double value;
    private double variance;

    void add(long size, long weight) {
      double estimate = (double) size * weight;
      value += estimate;
      variance += estimate * size * (weight - 1);
    }

    Amount toAmount() {
      return new Amount(value, Math.sqrt(variance));
    }
  }
}
