package io.leakchaser.tracker.dumps;

import io.leakchaser.tracker.graph.HeapClass;
import io.leakchaser.tracker.graph.HeapGraph;
import io.leakchaser.tracker.graph.IntTable;
import io.leakchaser.tracker.paths.Holding;
import java.util.BitSet;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Gives each live object to the last pile on its path, and counts what each pile then has. */
final class PileOwnership {
  /** An object that leads to more than this share of its pile is a container, not a member. */
  private static final double TRUNK = 0.25;

  /** The same for a Map or Collection, which is more likely one of the container's shards. */
  private static final double SHARD = 0.005;

  private static final int LONG_ARRAY_BYTES = 1024;
  private static final int BATCH = 256;

  private final SearchedDump heap;
  private final List<HolderPile> piles;

  /** The pile's position in the list, plus one. */
  private final IntTable owners;

  /** The size of each object with those below it in the same pile. */
  private final IntTable wordsBelow;

  /** What the holders refer to, and the objects that lead to much of a pile. */
  private final BitSet trunks = new BitSet();

  PileOwnership(SearchedDump heap, List<HolderPile> piles) {
    this.heap = heap;
    this.piles = piles;
    owners = heap.newTable();
    wordsBelow = heap.newTable();
    assign();
    sumUpwards();
    count();
  }

  private void assign() {
    for (int index = 0; index < piles.size(); index++) {
      for (Holding holding : piles.get(index).holdings) {
        int rank = heap.tree.rank(holding.target());
        if (!trunks.get(rank)) {
          trunks.set(rank);
          owners.set(rank, index + 1);
        }
      }
    }
    for (int rank = 1; rank <= heap.lastRank(); rank++) {
      if (!trunks.get(rank)) {
        owners.set(rank, owners.get(heap.parentOf(rank)));
      }
    }
  }

  private void sumUpwards() {
    for (int rank = heap.lastRank(); rank > 0; rank--) {
      HolderPile pile = pileOf(rank);
      if (pile != null) {
        long own = heap.bytesAt(rank);
        pile.bytes += own;
        addBelow(rank, own);
        int parent = heap.parentOf(rank);
        if (owners.get(parent) == owners.get(rank)) {
          addBelow(parent, bytesBelow(rank));
        }
      }
    }
  }

  /** Stops at 32 GB, which is far more than a member has. */
  private void addBelow(int rank, long bytes) {
    wordsBelow.set(
        rank, (int) Math.min(0xFFFF_FFFFL, (bytesBelow(rank) + bytes) / SearchedDump.WORD));
  }

  private void count() {
    BitSet references = classes(type -> type.isOrExtends("java.lang.ref.Reference"));
    BitSet collections = classes(type -> heap.collections.contains(type.name()));
    BitSet inMember = new BitSet();
    HeapClass[] types = new HeapClass[BATCH];
    for (int rank = 1; rank <= heap.lastRank(); rank++) {
      if ((rank - 1) % BATCH == 0) {
        readClasses(rank, types);
      }
      HolderPile pile = pileOf(rank);
      if (pile == null) {
        continue;
      }
      int object = heap.objectAt(rank);
      HeapClass type = types[(rank - 1) % BATCH];
      Tally all = Contents.of(pile.contents.all, type);
      all.add(object, heap.bytesAt(rank));
      if (type.isArray() && heap.bytesAt(rank) >= LONG_ARRAY_BYTES) {
        all.elements += elementsInUse(object, type);
      }
      int parent = heap.parentOf(rank);
      if (inMember.get(parent) && owners.get(parent) == owners.get(rank)) {
        inMember.set(rank);
        continue;
      }
      long below = bytesBelow(rank);
      if (!heap.tree.isAlive(object) && isCollectable(object)) {
        pile.contents.collectable++;
      }
      if (references.get(type.index())) {
        pile.contents.addReference(object);
        if (heap.tree.isUnderClearedEntry(object)) {
          pile.contents.cleared.add(object, heap.tree);
        }
      }
      if (!pile.isCrowd() && below > TRUNK * Math.min(pile.bytes, 1L << 35)) {
        trunks.set(rank);
        Contents.of(pile.contents.trunk, type).add(object, below);
      } else if (!heap.roles.isPlumbing(object)
          && !(collections.get(type.index()) && below > SHARD * pile.bytes)) {
        inMember.set(rank);
        Contents.of(pile.contents.members, type).add(object, below);
      }
    }
  }

  /** Ranks jump about the file. In a loop of their own, the cache misses overlap. */
  private void readClasses(int firstRank, HeapClass[] types) {
    for (int i = 0; i < types.length && i <= heap.lastRank() - firstRank; i++) {
      types[i] = heap.dump.classOf(heap.objectAt(firstRank + i));
    }
  }

  /** Without a queue, nothing will tell the container to drop the entry. */
  private boolean isCollectable(int entry) {
    HeapGraph graph = heap.dump;
    return IntStream.concat(
            IntStream.of(entry),
            Stream.of("key", "value", "val").mapToInt(field -> graph.reference(entry, field)))
        .filter(object -> object != HeapGraph.NONE && heap.roles.isReference(object))
        .filter(reference -> graph.reference(reference, "referent") != HeapGraph.NONE)
        .map(reference -> graph.reference(reference, "queue"))
        .anyMatch(
            queue ->
                queue != HeapGraph.NONE
                    && !graph.classOf(queue).name().endsWith("ReferenceQueue$Null"));
  }

  private BitSet classes(Predicate<HeapClass> wanted) {
    BitSet indices = new BitSet();
    heap.dump.classes().stream().filter(wanted).forEach(type -> indices.set(type.index()));
    return indices;
  }

  private long elementsInUse(int array, HeapClass type) {
    return type.isObjectArray() ? heap.dump.filledElements(array) : heap.dump.usedLength(array);
  }

  List<HolderPile> piles() {
    return piles;
  }

  @Nullable HolderPile pileOf(int rank) {
    int owner = owners.get(rank);
    return owner == 0 ? null : piles.get(owner - 1);
  }

  boolean areInOnePile(int rank, int other) {
    return owners.get(rank) == owners.get(other);
  }

  long bytesBelow(int rank) {
    return Integer.toUnsignedLong(wordsBelow.get(rank)) * SearchedDump.WORD;
  }

  boolean isTrunk(int rank) {
    return trunks.get(rank);
  }

  IntStream trunks() {
    return trunks.stream();
  }
}
