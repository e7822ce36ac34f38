package io.leakchaser.tracker.hprof;

import io.leakchaser.tracker.graph.Fields;
import io.leakchaser.tracker.graph.HeapClass;
import io.leakchaser.tracker.graph.HeapField;
import io.leakchaser.tracker.graph.HeapGraph;
import io.leakchaser.tracker.graph.IntTable;
import io.leakchaser.tracker.graph.Layout;
import io.leakchaser.tracker.graph.ReferenceVisitor;
import io.leakchaser.tracker.graph.Root;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/**
 * A heap dump as a graph. Objects, class objects among them, are the numbers from 0 to {@code
 * size() - 1}.
 *
 * <p>{@link #open} checks the whole file, so no later call finds it corrupt. An id that leads to
 * nothing in the dump reads as null, and an object whose class is not in the dump is left out.
 * Several threads may read at once.
 */
public final class HeapDump implements HeapGraph, AutoCloseable {

  private static final int LONGEST_STRING_BYTES = 1 << 16;

  private final DumpFile file;
  private final Scratch scratch;
  private final HeapRecords records;
  private final ClassTable classes;
  private final ObjectTable objects;
  private final RootList roots;
  private final Queue<IntTable> preparedTables = new ConcurrentLinkedQueue<>();
  private final AtomicInteger tablesToPrepare = new AtomicInteger();
  private boolean hasObjects;

  /**
   * Reads a dump, keeping its index in nameless files in {@code scratchFolder}.
   *
   * @throws CorruptDumpException if the file is truncated, damaged or no heap dump
   */
  public static HeapDump open(Path file, Path scratchFolder) throws IOException {
    Scratch scratch = new Scratch(scratchFolder, 0);
    return new HeapDump(new DumpFile(file, DumpBytes.of(file, scratch), false), scratch);
  }

  /**
   * As {@link #open}, but reads what it can of a dump that was cut short, and keeps up to {@code
   * heapBytes} of its tables on the Java heap.
   *
   * @throws NoObjectsException if the dump was cut short before its first object
   */
  public static HeapDump salvage(Path file, Path scratchFolder, long heapBytes) throws IOException {
    Scratch scratch = new Scratch(scratchFolder, heapBytes);
    return new HeapDump(new DumpFile(file, DumpBytes.of(file, scratch), true), scratch);
  }

  private HeapDump(DumpFile file, Scratch scratch) throws IOException {
    this.file = file;
    this.scratch = scratch;
    records = new HeapRecords(file);
    Names names = new Names(file, scratch);
    Map<Long, Long> classPositions = new LinkedHashMap<>();
    RootList.Builder rootRecords = new RootList.Builder(records, scratch);
    IdRanks ranks = new IdRanks(scratch);
    records.forEach(
        (tag, at) -> {
          if (HeapRecords.isRoot(tag)) {
            rootRecords.add(tag, at);
            return;
          }
          ranks.add(records.id(at));
          if (tag == HeapRecords.CLASS) {
            classPositions.putIfAbsent(records.id(at), at);
          } else {
            hasObjects = true;
          }
        });
    if (file.isCutShort() && !hasObjects) {
      throw new NoObjectsException(file.cutShortMessage() + ", before its first object");
    }
    classes = new ClassTable(file, names, classPositions, scratch);
    Numbering numbers = new Numbering(file, records, classes, ranks, scratch);
    classes.link(numbers);
    roots = rootRecords.build(file, numbers, names, classes.all());
    numbers.finish(scratch);
    objects = numbers.table;
  }

  /** When the JVM began to write the dump. */
  public Instant time() {
    return Instant.ofEpochMilli(file.epochMillis());
  }

  /** Says where the file ends too soon, or is null if it is whole. */
  public @Nullable String truncation() {
    return file.isCutShort() ? file.cutShortMessage() : null;
  }

  /** The thread whose {@link OutOfMemoryError} caused the dump. */
  public @Nullable ThreadStack outOfMemory() {
    return roots.outOfMemory();
  }

  /**
   * A running thread's frames, the innermost first.
   *
   * @throws CorruptDumpException if their names are damaged, which {@link #open} does not check
   */
  public List<String> stackOf(int thread) throws IOException {
    return roots.stackOf(thread);
  }

  @Override
  public List<String> framesOf(int thread) {
    try {
      return stackOf(thread);
    } catch (IOException damaged) {
      return List.of();
    }
  }

  @Override
  public long capacityOf(int buffer) {
    return Math.max(0, DumpedFields.of(this, buffer).number("capacity"));
  }

  @Override
  public long keyHashOf(int entry) {
    Fields fields = DumpedFields.of(this, entry);
    String name = fields.has("hash") ? "hash" : "hashCode";
    return fields.has(name) ? fields.number(name) : 0;
  }

  /** Where in its thread's stack the root at this index is; negative unless it is a local. */
  public int depthOf(int root) {
    return roots.depthOf(root);
  }

  @Override
  public int size() {
    return objects.size();
  }

  @Override
  public DumpedClass classOf(int object) {
    return objects.classOf(object);
  }

  @Override
  public @Nullable DumpedClass asClass(int object) {
    return objects.isClass(object) ? objects.asClass(object) : null;
  }

  @Override
  public List<HeapClass> classes() {
    return Collections.unmodifiableList(classes.all());
  }

  @Override
  public HeapField field(int number) {
    return classes.field(number);
  }

  @Override
  public int fieldCount() {
    return classes.fieldCount();
  }

  @Override
  public List<Root> roots() {
    return roots;
  }

  @Override
  public void forEachReference(int object, ReferenceVisitor visitor) {
    DumpedClass type = classOf(object);
    int[] fields = type.isArray() ? null : objects.shapeOf(object).fields;
    long start = objects.rowStart(object);
    int length = objects.rowLength(object);
    for (int i = 0; i < length; i++) {
      int target = objects.target(start + i);
      if (target >= 0) {
        visitor.visit(fields == null ? ELEMENT : fields[i], target);
      }
    }
    if (!objects.isClass(object)) {
      visitor.visit(CLASS, type.object());
    }
  }

  /** An instance's field, or a class object's static; {@link #NONE} if null or not the object's. */
  public int reference(int object, HeapField field) {
    DumpedClass self = asClass(object);
    if (self != null && self != field.declarer() && self.isOrExtends(field.declarer())) {
      return reference(field.declarer().object(), field);
    }
    int[] fields = objects.shapeOf(object).fields;
    for (int i = 0; i < fields.length && !classOf(object).isArray(); i++) {
      if (fields[i] == field.number()) {
        return objects.target(objects.rowStart(object) + i);
      }
    }
    return NONE;
  }

  @Override
  public int reference(int object, String fieldName) {
    HeapField field = fieldOf(object, fieldName);
    return field == null ? NONE : reference(object, field);
  }

  /**
   * The value of an integral or boolean field, static for a class object.
   *
   * @throws IllegalArgumentException if the object has no such field
   */
  public long number(int object, String fieldName) {
    HeapField field = fieldOf(object, fieldName);
    if (field == null) {
      throw new IllegalArgumentException(classOf(object) + " has no field " + fieldName);
    }
    return file.integral(positionOf(object, field), classes.slot(field).type());
  }

  /** The length as dumped: HotSpot cuts an array short where its record would pass 4 GB. */
  public int length(int array) {
    DumpedClass type = classOf(array);
    require(type.isArray(), array, "an array");
    return type.isObjectArray() ? objects.rowLength(array) : objects.primitiveLength(array);
  }

  /** The element, or {@link #NONE} for null. */
  public int element(int objectArray, int index) {
    require(classOf(objectArray).isObjectArray(), objectArray, "an array of objects");
    return objects.target(
        objects.rowStart(objectArray) + Objects.checkIndex(index, length(objectArray)));
  }

  @Override
  public Fields fields(int object, Ancestry ancestry) {
    return DumpedFields.of(this, object);
  }

  @Override
  public long usedBytes(int object, Layout layout) {
    DumpedClass type = classOf(object);
    long bytes = type.isArray() && !type.isObjectArray() ? shallowSize(object, layout) : 0;
    if (bytes < SHORTEST_PARTLY_USED_ARRAY) {
      return 0;
    }
    long unused =
        (long) (length(object) - usedLength(object))
            * Objects.requireNonNull(type.elementType()).bytes(0);
    return Math.max(bytes / 2, bytes - unused);
  }

  /** The index of the last element that is not zero, plus 1. */
  public int usedLength(int primitiveArray) {
    DumpedClass type = classOf(primitiveArray);
    require(type.isArray() && !type.isObjectArray(), primitiveArray, "a primitive array");
    int width = Objects.requireNonNull(type.elementType()).bytes(0);
    long elements = records.primitives(objects.positionOf(primitiveArray));
    long used = file.withoutTrailingZeros(elements, (long) length(primitiveArray) * width);
    return (int) ((used + width - 1) / width);
  }

  /** The text of a string, up to 64 KB of it; null for anything else, {@link #NONE} included. */
  public @Nullable String string(int object) {
    if (object == NONE || !classOf(object).name().equals("java.lang.String")) {
      return null;
    }
    int value = reference(object, "value");
    HeapField coder = fieldOf(object, "coder");
    BasicType element = value == NONE ? null : classOf(value).elementType();
    // Up to JDK 8 the value is an array of char, and there is no coder.
    if (element == null || element != (coder == null ? BasicType.CHAR : BasicType.BYTE)) {
      return null;
    }
    byte[] text =
        file.copy(
            records.primitives(objects.positionOf(value)),
            (int) Math.min((long) length(value) * element.bytes(0), LONGEST_STRING_BYTES));
    if (coder == null) {
      return new String(text, StandardCharsets.UTF_16BE);
    }
    // Wide characters are in the byte order of the machine, which is also the one that reads them.
    return file.u1(positionOf(object, coder)) == 0
        ? new String(text, StandardCharsets.ISO_8859_1)
        : ByteBuffer.wrap(text).order(ByteOrder.nativeOrder()).asCharBuffer().toString();
  }

  /**
   * The size in the dumped JVM, aligned to 8. It leaves out what a dump does not show: fields that
   * HotSpot injects, and padding against contention. For a class object it is an estimate.
   */
  @Override
  public long shallowSize(int object, Layout layout) {
    DumpedClass type = classOf(object);
    BasicType elementType = type.elementType();
    long bytes = layout.headerBytes();
    if (elementType != null) {
      bytes += Integer.BYTES + (long) length(object) * elementType.bytes(layout.referenceBytes());
    } else {
      bytes += type.instanceShape().bytes(layout.referenceBytes());
      bytes += objects.isClass(object) ? objects.shapeOf(object).bytes(layout.referenceBytes()) : 0;
    }
    return (bytes + 7) & ~7L;
  }

  /** A zero for each object, in scratch space. */
  @Override
  public IntTable newTable() {
    IntTable table = preparedTables.poll();
    if (table == null) {
      tablesToPrepare.decrementAndGet();
      return newTable(size());
    }
    return table;
  }

  /** Has another core clear the memory for so many calls of {@link #newTable()}. */
  public void prepareTables(int count) {
    tablesToPrepare.set(count);
    // Should the disk be full, the call that needs the table says so.
    new Background<>(
        () -> {
          while (tablesToPrepare.getAndDecrement() > 0) {
            preparedTables.add(newTable(size()));
          }
          return preparedTables;
        });
  }

  /** So many zeros, in scratch space. */
  public IntTable newTable(int size) {
    try {
      return scratch.ints(size);
    } catch (IOException e) {
      throw new UncheckedIOException(e.getMessage(), e);
    }
  }

  /** Lets go of the file, which the next collection unmaps. */
  @Override
  public void close() {
    file.release();
  }

  /** The object's id in the file, by which other tools know it. */
  long idOf(int object) {
    return records.id(objects.positionOf(object));
  }

  private @Nullable HeapField fieldOf(int object, String name) {
    DumpedClass self = asClass(object);
    if (self != null) {
      return self.field(name, true);
    }
    DumpedClass type = classOf(object);
    return type.isArray() ? null : type.field(name, false);
  }

  private long positionOf(int object, HeapField field) {
    long base = field.isStatic() ? 0 : records.endOfInstance(objects.positionOf(object));
    return base + classes.slot(field).position();
  }

  private void require(boolean condition, int object, String expected) {
    if (!condition) {
      throw new IllegalArgumentException("Expected " + expected + ", not " + classOf(object));
    }
  }
}
