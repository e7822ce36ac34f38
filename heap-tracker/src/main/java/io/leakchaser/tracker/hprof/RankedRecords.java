package io.leakchaser.tracker.hprof;

import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** Finds each object's record and class by the rank of its id, and checks that the two fit. */
final class RankedRecords {
  /** As in {@link ObjectTable}; zero for an object whose class is not in the dump. */
  private final Longs entries;

  int objects;
  long rowInts;

  private final DumpFile file;
  private final HeapRecords records;
  private final ClassTable classes;
  private final IdRanks ranks;

  RankedRecords(
      DumpFile file, HeapRecords records, ClassTable classes, IdRanks ranks, Longs entries)
      throws IOException {
    ObjectTable.requireRoomFor(file, classes);
    this.file = file;
    this.records = records;
    this.classes = classes;
    this.ranks = ranks;
    this.entries = entries;
    DumpedClass javaLangClass = classes.javaLangClass();
    for (DumpedClass type : classes.all()) {
      place(classes.positionOf(type), javaLangClass, type.ownShape().fields.length);
    }
    records.forEach(this::place);
  }

  private void place(int tag, long at) throws CorruptDumpException {
    DumpedClass type =
        switch (tag) {
          case HeapRecords.INSTANCE -> classOfInstance(at);
          case HeapRecords.OBJECT_ARRAY -> classOfObjectArray(at);
          case HeapRecords.PRIMITIVE_ARRAY -> classes.arrayOf(records.primitiveType(at));
          default -> null;
        };
    if (type != null) {
      int references =
          type.isObjectArray() ? records.length(at) : type.instanceShape().fields.length;
      place(at, type, tag == HeapRecords.PRIMITIVE_ARRAY ? 1 : references);
    }
  }

  private void place(long at, DumpedClass type, long rowLength) throws CorruptDumpException {
    int rank = ranks.rankOf(records.id(at));
    if (rank == HeapDump.NONE) {
      throw file.corrupt(at, "an object has the id of null");
    }
    // Should an id come twice, its first record counts.
    if (entries.get(rank) == 0) {
      entries.set(rank, ObjectTable.entry(at, type));
      objects++;
      rowInts += rowLength;
    }
  }

  private @Nullable DumpedClass classOfInstance(long at) throws CorruptDumpException {
    DumpedClass type = classes.byId(records.instanceClassId(at));
    long bytes = records.instanceBytes(at);
    if (type != null && (type.isArray() || type.instanceShape().bytes(file.idBytes()) != bytes)) {
      throw file.corrupt(at, "an instance of " + bytes + " bytes does not fit its class " + type);
    }
    return type;
  }

  private @Nullable DumpedClass classOfObjectArray(long at) throws CorruptDumpException {
    DumpedClass type = classes.byId(records.arrayClassId(at));
    if (type != null && !type.isObjectArray()) {
      throw file.corrupt(at, "an array of objects has the class " + type);
    }
    return type;
  }
}
