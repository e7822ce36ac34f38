package io.leakchaser.tracker.hprof;

import io.leakchaser.tracker.graph.IntTable;
import io.leakchaser.tracker.graph.Root;
import io.leakchaser.tracker.graph.Root.Kind;
import java.io.IOException;
import java.util.AbstractList;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.RandomAccess;
import org.jspecify.annotations.Nullable;

/**
 * The roots, in scratch space: a million virtual threads have more locals than a small heap holds.
 */
final class RootList extends AbstractList<Root> implements RandomAccess {
  private static final Kind[] KINDS = Kind.values();
  private static final int NO_METHOD = -1;
  private static final int NO_FRAME = -1;

  /** HotSpot puts this frame on top of the stack of the thread that caused the dump. */
  private static final String OUT_OF_MEMORY = "java.lang.OutOfMemoryError.<init>";

  private final IntTable kinds;
  private final IntTable objects;
  private final IntTable threads;
  private final IntTable methods;
  private final IntTable depths;
  private final Names names;

  /** By a thread's object, the serial number of its stack trace plus one. */
  private final LongTable traces;

  private final List<String> methodNames = new ArrayList<>();
  private final Map<String, Integer> methodNumbers = new HashMap<>();
  private int size;
  private @Nullable ThreadStack outOfMemory;

  /** Gathers the roots' records, to be resolved once the objects have their numbers. */
  static final class Builder {
    private final HeapRecords records;
    private final Scratch scratch;
    // The positions of records: all roots by their order, and threads by their serial number.
    private final LongTable roots;
    private final LongTable threads;
    private int count;

    Builder(HeapRecords records, Scratch scratch) throws IOException {
      this.records = records;
      this.scratch = scratch;
      roots = new LongTable(scratch);
      threads = new LongTable(scratch);
    }

    void add(int tag, long at) throws IOException {
      roots.put(count++, at);
      if (tag == HeapRecords.THREAD) {
        threads.put(records.threadSerial(at), at);
      }
    }

    RootList build(DumpFile file, Numbering numbers, Names names, List<DumpedClass> classes)
        throws IOException {
      RootList list = new RootList(scratch, names, count + classes.size());
      for (int i = 0; i < count; i++) {
        long at = roots.get(i);
        int object = numbers.numberOf(records.id(at));
        if (object == HeapDump.NONE) {
          continue;
        }
        Kind kind = kindOf(file.u1(at));
        if (kind == Kind.THREAD) {
          list.addThread(object, records.frameOrTrace(at));
        }
        long thread = kind == Kind.LOCAL ? threads.get(records.threadSerial(at)) : 0;
        if (thread == 0) {
          list.append(kind, object, kind == Kind.THREAD ? object : HeapDump.NONE, null, NO_FRAME);
        } else {
          String method = names.method(records.frameOrTrace(thread), records.frameOrTrace(at));
          // The thread of a JNI local may have no frame.
          int depth = Math.max(0, (int) records.frameOrTrace(at));
          list.append(kind, object, numbers.numberOf(records.id(thread)), method, depth);
        }
      }
      if (file.isCutShort()) {
        // Roots come last in most dumps, and the loaders that keep these classes may be lost too.
        classes.forEach(
            type -> list.append(Kind.SYSTEM_CLASS, type.object(), HeapDump.NONE, null, NO_FRAME));
      }
      return list;
    }

    private static Kind kindOf(int tag) {
      return switch (tag) {
        case HeapRecords.SYSTEM_CLASS -> Kind.SYSTEM_CLASS;
        case HeapRecords.THREAD -> Kind.THREAD;
        case HeapRecords.JAVA_FRAME, HeapRecords.JNI_LOCAL -> Kind.LOCAL;
        case HeapRecords.JNI_GLOBAL -> Kind.JNI_GLOBAL;
        case HeapRecords.MONITOR -> Kind.MONITOR;
        default -> Kind.OTHER;
      };
    }
  }

  private RootList(Scratch scratch, Names names, int capacity) throws IOException {
    this.names = names;
    traces = new LongTable(scratch);
    depths = scratch.ints(capacity);
    kinds = scratch.ints(capacity);
    objects = scratch.ints(capacity);
    threads = scratch.ints(capacity);
    methods = scratch.ints(capacity);
  }

  private void addThread(int thread, long trace) throws IOException {
    traces.put(thread, trace + 1);
    if (OUT_OF_MEMORY.equals(names.method(trace, 0))) {
      List<String> stack = names.stack(trace);
      outOfMemory = new ThreadStack(thread, stack.subList(1, stack.size()));
    }
  }

  private void append(Kind kind, int object, int thread, @Nullable String method, int depth) {
    depths.set(size, depth);
    kinds.set(size, Arrays.binarySearch(KINDS, kind));
    objects.set(size, object);
    threads.set(size, thread);
    methods.set(
        size, method == null ? NO_METHOD : methodNumbers.computeIfAbsent(method, this::addMethod));
    size++;
  }

  private int addMethod(String method) {
    methodNames.add(method);
    return methodNames.size() - 1;
  }

  int depthOf(int index) {
    return depths.get(index);
  }

  List<String> stackOf(int thread) throws IOException {
    return names.stack(traces.get(thread) - 1);
  }

  @Nullable ThreadStack outOfMemory() {
    return outOfMemory;
  }

  @Override
  public Root get(int index) {
    int method = methods.get(Objects.checkIndex(index, size));
    return new Root(
        KINDS[kinds.get(index)],
        objects.get(index),
        threads.get(index),
        method == NO_METHOD ? null : methodNames.get(method));
  }

  @Override
  public int size() {
    return size;
  }
}
