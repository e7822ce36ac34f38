package io.leakchaser.tracker.hprof;

/** Reads from the file the ids that objects refer to, in the order of the objects' numbers. */
final class RowReader {
  private static final int FETCHED_TOGETHER = 64;
  private static final int USUAL_RECORD_BYTES = 48;

  private final DumpFile file;
  private final HeapRecords records;
  private final ObjectTable table;

  /** The first object whose row has not been read to its end, and how much of that has been. */
  private int next;

  private int done;

  @SuppressWarnings("UnusedVariable") // Keeps the JIT from dropping the reads.
  private int fetched;

  RowReader(DumpFile file, HeapRecords records, ObjectTable table) {
    this.file = file;
    this.records = records;
    this.table = table;
  }

  int next() {
    return next;
  }

  /** Gives an id for each place in the rows, as many as fit, and returns how many those are. */
  int read(long[] ids, int objects) {
    int count = 0;
    while (next < objects && count < ids.length) {
      if (next % FETCHED_TOGETHER == 0) {
        fetch(Math.min(objects - next, FETCHED_TOGETHER));
      }
      count = readRow(ids, count);
    }
    return count;
  }

  /** Brings records into the processor's cache, where reading one by one would wait for each. */
  private void fetch(int objects) {
    int sum = 0;
    for (int i = 0; i < objects; i++) {
      long at = table.positionOf(next + i);
      sum += file.u1(at) + file.u1(Math.min(at + USUAL_RECORD_BYTES, file.size() - 1));
    }
    fetched = sum;
  }

  private int readRow(long[] ids, int first) {
    DumpedClass type = table.classOf(next);
    long at = table.positionOf(next);
    if (type.isArray() && !type.isObjectArray()) {
      table.setPrimitiveLength(next, records.length(at));
      table.endRow(next++, 1);
      ids[first] = 0;
      return first + 1;
    }
    long[] offsets = type.isArray() ? null : table.shapeOf(next).positions;
    int length = offsets == null ? records.length(at) : offsets.length;
    long base =
        offsets == null ? records.values(at) : table.isClass(next) ? 0 : records.endOfInstance(at);
    int count = first;
    for (; done < length && count < ids.length; done++) {
      ids[count++] =
          file.id(base + (offsets == null ? (long) done * file.idBytes() : offsets[done]));
    }
    if (done == length) {
      table.endRow(next++, length);
      done = 0;
    }
    return count;
  }
}
