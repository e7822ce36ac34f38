package io.leakchaser.tracker.check;

import io.leakchaser.tracker.census.Pile;
import io.leakchaser.tracker.census.Reading;
import io.leakchaser.tracker.offheap.Block;
import io.leakchaser.tracker.offheap.Origins;
import io.leakchaser.tracker.track.Tracked;
import io.leakchaser.tracker.track.Tracker;
import io.leakchaser.tracker.walk.Addresses;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The off-heap blocks and handles that native=leaks tracks, during one census. One whose address an
 * object has belongs to that object's pile. The others make a row for each method that took them.
 */
final class UnfreedBlocks {
  private static final String KEY = "\tunfreed by ";

  /**
   * With less than this part of a method's blocks ownerless, the row may have grown by unseen
   * owners.
   */
  private static final double LEAST_OWNERLESS = 0.25;

  private final List<Tracked> records = new ArrayList<>();
  private final List<Block> blocks = new ArrayList<>();
  private final Addresses addresses;
  private final @Nullable Inspection inspection;
  private final Map<String, List<Integer>> ownerless = new HashMap<>();

  UnfreedBlocks(Tracker tracker, @Nullable Inspection inspection) {
    this.inspection = inspection;
    Map<Long, Tracked> byAddress = new TreeMap<>();
    if (inspection != null) {
      for (Tracked record : tracker.ledger().of(Tracked.Sort.BLOCK)) {
        if (record.get() instanceof Block block) {
          byAddress.put(block.address(), record);
        }
      }
    }
    for (Tracked record : byAddress.values()) {
      if (record.get() instanceof Block block) {
        records.add(record);
        blocks.add(block);
      }
    }
    long[] sorted = new long[blocks.size()];
    for (int i = 0; i < sorted.length; i++) {
      sorted[i] = blocks.get(i).address();
    }
    addresses = new Addresses(sorted);
  }

  Addresses addresses() {
    return addresses;
  }

  /** A sampled graph lacks some owners. Its rows may then be too high, and give no pile. */
  void addReadings(Map<String, Reading> readings, boolean sampled) {
    if (inspection != null) {
      inspection.prepare();
    }
    BitSet owned = new BitSet();
    for (Addresses.Owned one : addresses.owned()) {
      owned.set(one.index());
    }
    Map<String, List<Integer>> rows = new HashMap<>();
    for (int i = 0; i < records.size(); i++) {
      // One that was freed during the walk may have lost its owner first.
      if (!records.get(i).isCleared()) {
        rows.computeIfAbsent(KEY + Origins.of(records.get(i).stack()), k -> new ArrayList<>())
            .add(i);
      }
    }
    for (Map.Entry<String, List<Integer>> row : rows.entrySet()) {

      List<Integer> some = row.getValue().stream().filter(i -> !owned.get(i)).toList();
      readings.put(row.getKey(), read(some));
      if (some.size() >= (sampled ? 1 : LEAST_OWNERLESS) * row.getValue().size()) {
        ownerless.put(row.getKey(), some);
      }
    }
  }

  private Reading read(List<Integer> some) {
    double count = 0;
    double bytes = 0;
    double variance = 0;
    for (int i : some) {
      double weight = records.get(i).weight();
      count += weight;
      bytes += weight * blocks.get(i).size();
      variance += weight * (weight - 1);
    }
    return Reading.of(
        Math.round(count), Math.round(bytes), (float) (Math.sqrt(variance) / Math.max(1, count)));
  }

  /** The objects that own blocks, as numbers in the graph. */
  IntStream owners() {
    return addresses.owned().stream().mapToInt(Addresses.Owned::owner);
  }

  /** The record of the block that each of those owns. */
  List<Tracked> owned() {
    return addresses.owned().stream().map(one -> records.get(one.index())).toList();
  }

  /** A pile for each row. It adds the records that they mark to the list. */
  List<Pile> piles(List<Tracked> marked) {
    List<Pile> piles = new ArrayList<>();
    ownerless.forEach(
        (key, some) -> {
          int first = marked.size();
          some.stream().map(records::get).forEach(marked::add);
          Reading now = read(some);
          piles.add(
              new Pile(
                  key,
                  Pile.Nature.UNFREED,
                  now.bytes() > 0 ? Block.NAME : Block.HANDLE,
                  now.entries(),
                  new Pile.Size(key, 0, 0, false),
                  Pile.Place.UNKNOWN,
                  null,
                  new Pile.Marked(
                      IntStream.range(first, marked.size()).boxed().toList(),
                      List.of(),
                      List.of())));
        });
    return piles;
  }
}
