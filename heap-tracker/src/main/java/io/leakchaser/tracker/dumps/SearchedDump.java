package io.leakchaser.tracker.dumps;

import io.leakchaser.tracker.bounds.Bounds;
import io.leakchaser.tracker.graph.HeapClass;
import io.leakchaser.tracker.graph.IntTable;
import io.leakchaser.tracker.graph.Layout;
import io.leakchaser.tracker.hprof.HeapDump;
import io.leakchaser.tracker.hprof.ThreadStack;
import io.leakchaser.tracker.paths.Holders;
import io.leakchaser.tracker.paths.PathSearch;
import io.leakchaser.tracker.paths.PathTree;
import io.leakchaser.tracker.paths.Roles;
import io.leakchaser.tracker.paths.StableNames;
import io.leakchaser.tracker.report.Dump;
import java.io.IOException;
import java.nio.file.Path;
import java.time.temporal.ChronoUnit;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/** A dump with the path and the size of each live object. */
final class SearchedDump {
  /** Dead weak entries are searched past again only if they keep one of so many objects. */
  private static final int WITNESSES = 1_000;

  /** Objects are aligned to this, so an int holds the size of any array. */
  static final int WORD = 8;

  final HeapDump dump;
  final Set<String> collections;
  final Roles roles;
  final PathTree tree;
  final Holders holders;
  final Bounds bounds;

  /** All live objects, by the index of their class. */
  final Tally[] live;

  private long unreachedBytes;
  private final Path file;
  private final IntTable words;
  private final Map<String, String> names = new HashMap<>();

  SearchedDump(Path file, HeapDump dump) throws IOException {
    this.file = file;
    this.dump = dump;
    collections = CollectionNames.of(dump);
    roles = new Roles(dump, collections);
    Background<IntTable> table = new Background<>(() -> dump.newTable(dump.size() + 1));
    BitSet witnesses = new BitSet();
    for (long object = 0; object < dump.size(); object += 1 + dump.size() / WITNESSES) {
      witnesses.set((int) object);
    }
    tree = PathSearch.runThroughUnpurged(dump, roles, witnesses);
    bounds = new Bounds(tree, roles);
    words = table.join();
    Background<Holders> rule = new Background<>(() -> new Holders(tree, roles));
    live = Stream.generate(Tally::new).limit(dump.classes().size()).toArray(Tally[]::new);

    measure();
    holders = rule.join();
  }

  private void measure() {
    Layout layout = DumpedJvm.layout(dump);
    for (int object = 0; object < dump.size(); object++) {
      long bytes = dump.shallowSize(object, layout);
      int rank = tree.rank(object);
      if (rank == 0) {
        unreachedBytes += bytes;
      } else {
        live[dump.classOf(object).index()].add(object, bytes);
        words.set(rank, (int) Math.min(Integer.MAX_VALUE, bytes / WORD));
      }
    }
  }

  /** Ranks run from 1 to this. */
  int lastRank() {
    return tree.size();
  }

  int objectAt(int rank) {
    return tree.at(rank - 1);
  }

  int parentOf(int rank) {
    return tree.parentRankAt(rank - 1);
  }

  long bytesAt(int rank) {
    return (long) words.get(rank) * WORD;
  }

  long bytes() {
    return Arrays.stream(live).mapToLong(tally -> tally.bytes).sum();
  }

  long unreachedBytes() {
    return unreachedBytes;
  }

  /** The live objects of all classes that have this stable name. */
  Tally liveNamed(String className) {
    Tally sum = new Tally();
    for (HeapClass type : dump.classes()) {
      if (live[type.index()].count > 0 && nameOf(type).equals(className)) {
        sum.add(live[type.index()]);
      }
    }
    return sum;
  }

  String nameOf(HeapClass type) {
    return names.computeIfAbsent(type.name(), StableNames::stable);
  }

  IntTable newTable() {
    return dump.newTable(lastRank() + 1);
  }

  Dump summary() {
    ThreadStack thrower = dump.outOfMemory();
    return new Dump(
        String.valueOf(file.getFileName()),
        dump.time().truncatedTo(ChronoUnit.SECONDS).toString(),
        lastRank(),
        bytes(),
        unreachedBytes(),
        thrower == null
            ? null
            : new Dump.OutOfMemory(DumpedJvm.threadName(dump, thrower.thread()), thrower.frames()));
  }
}
