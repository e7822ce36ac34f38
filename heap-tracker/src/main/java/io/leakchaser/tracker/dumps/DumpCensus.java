package io.leakchaser.tracker.dumps;

import io.leakchaser.tracker.census.Census;
import io.leakchaser.tracker.hprof.CollectionNames;
import io.leakchaser.tracker.hprof.HeapDump;
import io.leakchaser.tracker.paths.SearchedHeap;
import io.leakchaser.tracker.report.Dump;
import java.nio.file.Path;
import java.time.temporal.ChronoUnit;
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

  Dump summary(String name) {
    long unreached = unreachedBytes();
    return new Dump(
        name,
        dump.time().truncatedTo(ChronoUnit.SECONDS).toString(),
        heap.tree().size(),
        census.liveBytes(),
        unreached,
        Death.of(this, census.liveBytes() + unreached));
  }

  /** The file's name, with as many of its folders as tell it from another's. */
  String nameBeside(DumpCensus other) {
    Path own = file.toAbsolutePath().normalize();
    Path others = other.file.toAbsolutePath().normalize();
    int end = own.getNameCount();
    int start = end - 1;
    while (start > 0 && !own.equals(others) && others.endsWith(own.subpath(start, end))) {
      start--;
    }
    return own.subpath(start, end).toString();
  }
}
