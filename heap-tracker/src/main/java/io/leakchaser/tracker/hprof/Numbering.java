package io.leakchaser.tracker.hprof;

import java.io.IOException;
import java.util.List;
import java.util.concurrent.ForkJoinTask;

/**
 * Numbers the objects breadth first, from the classes and then from the roots, and fills their
 * rows.
 *
 * <p>That is close to the order of their shortest paths. So only this pass jumps about in the file,
 * and those that follow read their tables straight through. One core reads a batch of ids while
 * another gives numbers to the batch before, which yields more objects to read.
 */
final class Numbering {
  private static final int BATCH = 1 << 16;
  private static final int FEWEST_FOR_ANOTHER_CORE = 1 << 12;
  private static final int LOOKED_UP_TOGETHER = 256;

  final ObjectTable table;

  private final IdRanks ranks;
  private final RowReader reader;

  /** An object's entry until it has a number, and then the complement of that. */
  private final Longs byRank;

  private final long[] blocks = new long[LOOKED_UP_TOGETHER];
  private int numbered;
  private long filled;

  @SuppressWarnings("UnusedVariable") // Keeps the JIT from dropping the reads.
  private long fetched;

  Numbering(DumpFile file, HeapRecords records, ClassTable classes, IdRanks ranks, Scratch scratch)
      throws IOException {
    this.ranks = ranks;
    int ids = ranks.rankAll();
    byRank = scratch.longs(ids);
    Background<List<Longs>> tables =
        new Background<>(() -> List.of(scratch.longs(ids), scratch.longs(ids + 1L)));
    RankedRecords ranked = new RankedRecords(file, records, classes, ranks, byRank);
    Ints rows = scratch.ints(ranked.rowInts);
    table =
        new ObjectTable(ranked.objects, tables.join().get(0), tables.join().get(1), rows, classes);
    reader = new RowReader(file, records, table);
    for (DumpedClass type : classes.all()) {
      numberOf(records.id(classes.positionOf(type)));
    }
    spread();
  }

  /** Gives an object the next number if it has none. NONE is for null and what is not dumped. */
  int numberOf(long id) {
    int rank = ranks.rankOf(id);
    return rank == HeapDump.NONE ? HeapDump.NONE : numberAt(rank);
  }

  /** Numbers what the objects asked for lead to, and then those that nothing leads to. */
  void finish(Scratch scratch) {
    spread();
    for (int rank = 0; numbered < table.size(); rank++) {
      numberAt(rank);
    }
    spread();
    scratch.takeBack(byRank);
  }

  private int numberAt(int rank) {
    long entry = byRank.get(rank);
    if (entry <= 0) {
      return (int) ~entry;
    }
    table.setEntry(numbered, entry);
    byRank.set(rank, ~numbered);
    return numbered++;
  }

  private void spread() {
    long[] read = new long[Math.min(BATCH, table.size())];
    long[] spare = read.clone();
    for (int count = 0; count > 0 || reader.next() < numbered; ) {
      long[] batch = read;
      read = spare;
      spare = batch;
      count = step(batch, count, read);
    }
  }

  /** Fills rows from one batch of ids, and reads the next. Returns the size of that. */
  private int step(long[] batch, int count, long[] next) {
    int known = numbered;
    if (Math.min(count, known - reader.next()) < FEWEST_FOR_ANOTHER_CORE) {
      fillRows(batch, count);
      return reader.read(next, numbered);
    }
    ForkJoinTask<?> filling = ForkJoinTask.adapt(() -> fillRows(batch, count)).fork();
    int read = reader.read(next, known);
    filling.join();
    return read;
  }

  private void fillRows(long[] ids, int count) {
    for (int first = 0; first < count; first += LOOKED_UP_TOGETHER) {
      int end = Math.min(count, first + LOOKED_UP_TOGETHER);
      toRanks(ids, first, end);
      for (int i = first; i < end; i++) {
        if (ids[i] != HeapDump.NONE) {
          table.setTarget(filled + i, numberAt((int) ids[i]));
        }
      }
    }
    filled += count;
  }

  /** A loop for each look-up, so that its cache misses overlap. */
  private void toRanks(long[] ids, int first, int end) {
    for (int i = first; i < end; i++) {
      blocks[i - first] = ranks.blockOf(ids[i]);
    }
    for (int i = first; i < end; i++) {
      ids[i] = ranks.rankIn(blocks[i - first], ids[i]);
    }
    long sum = 0;
    for (int i = first; i < end; i++) {
      sum += byRank.get(Math.max(0, (int) ids[i]));
    }
    fetched = sum;
  }
}
