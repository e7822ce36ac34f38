package io.leakchaser.tracker.dumps;

import io.leakchaser.tracker.census.Census;
import io.leakchaser.tracker.hprof.CollectionNames;
import io.leakchaser.tracker.hprof.HeapDump;
import io.leakchaser.tracker.hprof.ThreadStack;
import io.leakchaser.tracker.paths.SearchedHeap;
import io.leakchaser.tracker.report.Dump;
import java.nio.file.Path;
import java.util.Map;

/** A dump with its census. */
record DumpCensus(Path file, HeapDump dump, SearchedHeap heap, Census census) {

  /** How many tables the search, the census and its piles take. */
  private static final int TABLES = 8;

  static DumpCensus of(Path file, HeapDump dump) {
    dump.prepareTables(TABLES);
    SearchedHeap heap = SearchedHeap.ofDump(dump, CollectionNames.of(dump), DumpedJvm.layout(dump));
    return new DumpCensus(file, dump, heap, new Census(heap, Map.of()));
  }

  /** The size of the objects that have no strong path. */
  long unreachedBytes() {
    long bytes = 0;
    for (int object = 0; object < dump.size(); object++) {
      bytes += heap.tree().rank(object) == 0 ? heap.bytesOf(object) : 0;
    }
    return bytes;
  }

  Dump summary() {
    ThreadStack thrower = dump.outOfMemory();
    return new Dump(
        String.valueOf(file.getFileName()),
        dump.time().truncatedTo(java.time.temporal.ChronoUnit.SECONDS).toString(),
        heap.tree().size(),
        census.liveBytes(),
        unreachedBytes(),
        thrower == null
            ? null
            : new Dump.OutOfMemory(heap.fieldsOf(thrower.thread()).threadName(), thrower.frames()));
  }
}
