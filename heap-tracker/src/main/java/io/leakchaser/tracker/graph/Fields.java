package io.leakchaser.tracker.graph;

import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Reads an object's settings. A field that another version of its library lacks is no error. */
public interface Fields {
  long ABSENT = -1;

  /** Of null, and of an object that could not be found again. */
  Fields NOTHING = new Fields() {};

  default @Nullable HeapClass type() {
    return null;
  }

  /** The object that an instance field refers to. */
  default Fields at(HeapField field) {
    return NOTHING;
  }

  /** The value of an instance field, if it is integral or boolean. */
  default long number(HeapField field) {
    return ABSENT;
  }

  /** Null unless the object is a string. */
  default @Nullable String text() {
    return null;
  }

  /** Of an array. */
  default long length() {
    return ABSENT;
  }

  /** Equal for one object, and hardly ever for two. */
  default long identity() {
    return ABSENT;
  }

  default boolean has(String name) {
    return field(name) != null;
  }

  default Fields at(String name) {
    HeapField field = field(name);
    return field == null || !field.isReference() ? NOTHING : at(field);
  }

  default long number(String name) {
    HeapField field = field(name);
    return field == null || field.isReference() ? ABSENT : number(field);
  }

  default boolean isA(String nameEnd) {
    HeapClass type = type();
    return type != null && type.endingIn(nameEnd) != null;
  }

  /** A subclass of Thread may have a field called name of its own. */
  default String threadName() {
    HeapClass type = type();
    HeapClass thread = type == null ? null : type.endingIn("java.lang.Thread");
    HeapField name = thread == null ? null : thread.field("name", false);
    return name == null ? "" : Objects.requireNonNullElse(at(name).text(), "");
  }

  private @Nullable HeapField field(String name) {
    HeapClass type = type();
    return type == null ? null : type.field(name, false);
  }
}
