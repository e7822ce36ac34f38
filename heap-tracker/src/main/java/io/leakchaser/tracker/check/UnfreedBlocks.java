package io.leakchaser.tracker.check;

import io.leakchaser.tracker.census.Pile;
import io.leakchaser.tracker.census.Reading;
import io.leakchaser.tracker.offheap.Block;
import io.leakchaser.tracker.offheap.NativeAllocations;
import io.leakchaser.tracker.offheap.Origins;
import io.leakchaser.tracker.track.Tracked;
import io.leakchaser.tracker.track.Tracker;
import io.leakchaser.tracker.walk.Addresses;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The off-heap blocks and handles that native=leaks tracks, during one census. One whose address an
 * object has belongs to that object's pile. The others make a row for each method that took them.
 */
final class UnfreedBlocks {
  private static final String KEY = "\tunfreed by ";

  private final List<Tracked> records = new ArrayList<>();
  private final List<Block> blocks = new ArrayList<>();
  private final Addresses addresses;
  private final Map<String, List<Integer>> ownerless = new HashMap<>();

  UnfreedBlocks(Tracker tracker, @Nullable Inspection inspection) {
    Map<Long, Tracked> byAddress = new TreeMap<>();
    if (inspection != null) {
      inspection.prepare();
      for (Tracked record : tracker.ledger().all()) {
        if (NativeAllocations.isBlock(record) && record.get() instanceof Block block) {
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

  /** In a sampled graph, a block that seems to have no owner has one if its like do. */
  void addReadings(Map<String, Reading> readings, boolean sampled) {
    BitSet owned = new BitSet();
    Set<String> ownedOrigins = new HashSet<>();
    for (Addresses.Owned one : addresses.owned()) {
      owned.set(one.index());
      ownedOrigins.add(sampled ? Origins.of(records.get(one.index()).stack()) : "");
    }
    for (int i = owned.nextClearBit(0); i < records.size(); i = owned.nextClearBit(i + 1)) {
      String origin = Origins.of(records.get(i).stack());
      // One that was freed during the walk may have lost its owner first.
      if (!records.get(i).isCleared() && !(sampled && ownedOrigins.contains(origin))) {
        ownerless.computeIfAbsent(KEY + origin, k -> new ArrayList<>()).add(i);
      }
    }
    for (Map.Entry<String, List<Integer>> row : ownerless.entrySet()) {
      readings.put(row.getKey(), read(row.getValue()));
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
    return Reading.of(Math.round(count), Math.round(bytes), (float) (Math.sqrt(variance) / count));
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
