package io.leakchaser.tracker.hprof;

import io.leakchaser.tracker.graph.Fields;
import io.leakchaser.tracker.graph.HeapClass;
import io.leakchaser.tracker.graph.HeapField;
import io.leakchaser.tracker.graph.HeapGraph;
import org.jspecify.annotations.Nullable;

/** The fields of an object in a dump. */
record DumpedFields(HeapDump dump, int object) implements Fields {
  static Fields of(HeapDump dump, int object) {
    return object == HeapGraph.NONE ? NOTHING : new DumpedFields(dump, object);
  }

  @Override
  public HeapClass type() {
    return dump.classOf(object);
  }

  @Override
  public Fields at(HeapField field) {
    return of(dump, dump.reference(object, field));
  }

  @Override
  public long number(HeapField field) {
    try {
      return dump.number(object, field.name());
    } catch (IllegalArgumentException notIntegral) {
      return ABSENT;
    }
  }

  @Override
  public @Nullable String text() {
    return dump.string(object);
  }

  @Override
  public long length() {
    return type().isArray() ? dump.length(object) : ABSENT;
  }

  @Override
  public long identity() {
    return object;
  }
}
