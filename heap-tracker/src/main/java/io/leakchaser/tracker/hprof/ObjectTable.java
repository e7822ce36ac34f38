package io.leakchaser.tracker.hprof;

import java.io.IOException;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Each object's class and the position of its record, checked so that later reads can't fail. */
final class ObjectTable {
  // Both share a long, and so a cache line: room for a terabyte and 16 million classes.
  private static final int CLASS_BITS = 24;

  private final DumpFile file;
  private final HeapRecords records;
  private final ClassTable classes;
  private final DumpedClass[] byIndex;
  private final ObjectNumbers numbers;
  private final MappedBytes entries;

  ObjectTable(DumpFile file, HeapRecords records, ClassTable classes, Scratch scratch)
      throws IOException {
    if (file.size() >= 1L << (Long.SIZE - CLASS_BITS) || classes.all().size() > 1 << CLASS_BITS) {
      throw new IOException("The heap dump is too large: over a terabyte or 16 million classes");
    }
    this.file = file;
    this.records = records;
    this.classes = classes;
    byIndex = classes.all().toArray(new DumpedClass[0]);
    DumpedClass javaLangClass = classes.javaLangClass();

    numbers = new ObjectNumbers(scratch);
    records.forEach(
        (tag, at) -> {
          if (tag == HeapRecords.CLASS || checkedClass(tag, at) != null) {
            numbers.add(records.id(at));
          }
        });

    entries = scratch.allocate((long) numbers.size() * Long.BYTES);
    for (DumpedClass type : classes.all()) {
      place(classes.positionOf(type), javaLangClass);
    }
    records.forEach(
        (tag, at) -> {
          DumpedClass type = checkedClass(tag, at);
          if (type != null) {
            place(at, type);
          }
        });
    classes.link(numbers);
  }

  /** The class of an instance or array; null for other records, and if the class is not dumped. */
  private @Nullable DumpedClass checkedClass(int tag, long at) throws CorruptDumpException {
    if (tag == HeapRecords.INSTANCE) {
      DumpedClass type = classes.byId(records.instanceClassId(at));
      if (type != null
          && (type.isArray()
              || type.instanceShape().bytes(file.idBytes()) != records.instanceBytes(at))) {
        throw file.corrupt(
            at,
            "an instance of "
                + records.instanceBytes(at)
                + " bytes does not fit its class "
                + type);
      }
      return type;
    }
    if (tag == HeapRecords.OBJECT_ARRAY) {
      DumpedClass type = classes.byId(records.arrayClassId(at));
      if (type != null && !type.isObjectArray()) {
        throw file.corrupt(at, "an array of objects has the class " + type);
      }
      return type;
    }
    return tag == HeapRecords.PRIMITIVE_ARRAY ? classes.arrayOf(records.primitiveType(at)) : null;
  }

  private void place(long at, DumpedClass type) throws CorruptDumpException {
    if (records.id(at) == 0) {
      throw file.corrupt(at, "an object has the id of null");
    }
    int object = numbers.assign(records.id(at));
    // Should an id come twice, its first record counts.
    if (entry(object) == 0) {
      entries.putLong((long) object * Long.BYTES, (at << CLASS_BITS) | type.index());
    }
  }

  ObjectNumbers numbers() {
    return numbers;
  }

  long positionOf(int object) {
    return entry(object) >>> CLASS_BITS;
  }

  DumpedClass classOf(int object) {
    return byIndex[(int) entry(object) & ((1 << CLASS_BITS) - 1)];
  }

  private long entry(int object) {
    return entries.getLong((long) Objects.checkIndex(object, numbers.size()) * Long.BYTES);
  }

  void release() {
    entries.release();
    numbers.release();
  }
}
