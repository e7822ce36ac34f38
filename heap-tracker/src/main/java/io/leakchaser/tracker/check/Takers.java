package io.leakchaser.tracker.check;

import io.leakchaser.tracker.census.Pile;
import io.leakchaser.tracker.census.Reading;
import io.leakchaser.tracker.explain.Sighting;
import io.leakchaser.tracker.offheap.Block;
import io.leakchaser.tracker.offheap.Origins;
import io.leakchaser.tracker.pools.PoolNames;
import io.leakchaser.tracker.pools.Taker;
import io.leakchaser.tracker.verdict.Evidence;
import io.leakchaser.tracker.walk.Addresses;
import io.leakchaser.tracker.watch.Watch;
import io.leakchaser.tracker.watch.Watches;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.function.ToLongFunction;

/**
 * Who has taken from the pools beside the heap, during one census. Each taker is a row. One whose
 * blocks, descriptors or buffers a growing pile owns is told as a part of that pile.
 */
final class Takers {
  private static final long LEAST_BYTES = 1 << 20;
  private static final int FEWEST_DESCRIPTORS = 12;

  private record Row(String pool, Taker taker, double since) {
    String key() {
      return "\t" + pool + " taken by " + taker.key();
    }

    /** Bytes are known more closely than the number of blocks. */
    Taker.Amount amount() {
      return pool.equals(PoolNames.DESCRIPTORS) ? taker.count() : taker.bytes();
    }
  }

  private record Handle(Row row, long bytes) {}

  private final List<Row> rows = new ArrayList<>();
  private final TreeMap<Long, Handle> byHandle = new TreeMap<>();

  /** By a taker's key, that of the pile that owned its blocks. A sample may meet none of them. */
  private final Map<String, String> knownOwners;

  Takers(Map<String, String> knownOwners) {
    this.knownOwners = knownOwners;
  }

  void add(String pool, List<Taker> takers, double since) {
    boolean ofDescriptors = pool.equals(PoolNames.DESCRIPTORS);
    for (Taker taker : takers) {
      Row row = new Row(pool, taker, since);
      if (row.amount().value() >= (ofDescriptors ? FEWEST_DESCRIPTORS : LEAST_BYTES)) {
        rows.add(row);
        taker
            .handles()
            .forEach(
                (handle, bytes) ->
                    byHandle.put(
                        ofDescriptors ? Addresses.ofDescriptor(handle) : handle,
                        new Handle(row, bytes)));
      }
    }
  }

  Addresses addresses() {
    long[] sorted = new long[byHandle.size()];
    long[] sizes = new long[sorted.length];
    int next = 0;
    for (Map.Entry<Long, Handle> handle : byHandle.entrySet()) {
      sorted[next] = handle.getKey();
      sizes[next++] = handle.getValue().bytes();
    }
    return new Addresses(sorted, sizes);
  }

  void addReadings(Map<String, Reading> readings) {
    for (Row row : rows) {
      Taker.Amount amount = row.amount();
      readings.put(
          row.key(),
          Reading.of(
              Math.round(amount.value()),
              Math.round(row.taker().bytes().value()),
              (float) (amount.error() / amount.value())));
    }
  }

  /**
   * Adds the takers to what a census has seen.
   *
   * @param owners for each pile's key, the indices among the addresses that its objects have
   */
  List<Sighting> join(List<Sighting> seen, Map<String, List<Integer>> owners, Watches watches) {
    List<Sighting> all = new ArrayList<>(seen);
    List<Handle> byIndex = List.copyOf(byHandle.values());
    for (Row row : rows) {
      if (row.pool().equals(PoolNames.DIRECT)) {
        // The pool's own chunks grow with what is not released.
        all.removeIf(one -> one.pile().key().contains(".buffer.Pool"));
      }
      ToLongFunction<Sighting> hits =
          one ->
              row.pool().equals(PoolNames.DIRECT)
                  ? one.pile().className().contains("ByteBuf")
                          && !one.pile().className().startsWith("java.")
                      ? one.pile().count()
                      : 0
                  : owners.getOrDefault(one.pile().key(), List.of()).stream()
                      .filter(index -> byIndex.get(index).row().equals(row))
                      .count();
      Sighting owner =
          all.stream()
              .filter(
                  one ->
                      hits.applyAsLong(one) > 0
                          || one.pile().key().equals(knownOwners.get(row.key())))
              .filter(one -> grows(Evidence.Growth.of(watches, one.pile().key())))
              .max(Comparator.comparingLong(hits))
              .orElse(null);
      if (owner != null) {
        knownOwners.put(row.key(), owner.pile().key());
        all.set(
            all.indexOf(owner),
            owned(owner, row, Objects.requireNonNull(watches.get(owner.pile().key()))));
      } else if (all.stream()
          .noneMatch(
              one ->
                  one.pile().nature() == Pile.Nature.UNFREED
                      && one.taken() == null
                      && Origins.of(one.stack()).equals(Origins.of(row.taker().stack())))) {
        all.add(ownerless(row));
      }
    }
    return all;
  }

  private static boolean grows(Evidence.Growth growth) {
    return growth.rise() != null || growth.reported() != null;
  }

  /** The watch has seen only the newer of the pile's objects take. */
  private static Sighting owned(Sighting owner, Row row, Watch watch) {
    double entries = (double) watch.latest().entries();
    double newer = Math.max(1, entries - watch.entriesAt(row.since()));
    long amount = Math.round(row.amount().value() * Math.max(1, entries / newer));
    Sighting.Taken known = owner.taken();
    return known == null
        ? owner.with(taken(row, amount), row.taker().stack())
        : known.pool().equals(row.pool())
            ? owner.with(
                new Sighting.Taken(known.pool(), known.amount() + amount, known.library()),
                owner.stack())
            : owner;
  }

  private static Sighting ownerless(Row row) {
    String className =
        switch (row.pool()) {
          case PoolNames.DESCRIPTORS -> "file descriptor";
          case PoolNames.DIRECT -> "pooled buffer";
          default -> Block.NAME;
        };
    Pile pile =
        new Pile(
            row.key(),
            Pile.Nature.UNFREED,
            className,
            Math.round(row.taker().count().value()),
            new Pile.Size(row.key(), 0, 0, row.amount().error() > 0),
            Pile.Place.UNKNOWN,
            null,
            Pile.Marked.none());
    return Sighting.of(Evidence.Claim.GROWTH, pile)
        .with(taken(row, Math.round(row.amount().value())), row.taker().stack());
  }

  private static Sighting.Taken taken(Row row, long amount) {
    return new Sighting.Taken(row.pool(), amount, row.taker().library());
  }
}
