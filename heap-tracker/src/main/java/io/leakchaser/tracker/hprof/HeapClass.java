package io.leakchaser.tracker.hprof;

import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** A class in a dump. Names are not unique, as several loaders may define the same one. */
public final class HeapClass {
  private final int index;
  private final String name;
  private final @Nullable HeapClass superclass;
  private final @Nullable BasicType elementType;

  // Set while the dump opens: fields refer back to their class, and objects are numbered last.
  private List<HeapField> fields = List.of();
  private Shape instanceShape = Shape.EMPTY;
  private Shape ownShape = Shape.EMPTY;
  private int object = HeapDump.NONE;
  private int loader = HeapDump.NONE;

  HeapClass(
      int index, String name, @Nullable HeapClass superclass, @Nullable BasicType elementType) {
    this.index = index;
    this.name = name;
    this.superclass = superclass;
    this.elementType = elementType;
  }

  /** The position in {@link HeapDump#classes()}, which is after that of the superclass. */
  public int index() {
    return index;
  }

  /** The {@code java.lang.Class} object. */
  public int object() {
    return object;
  }

  /** As {@link Class#getTypeName()}: {@code java.util.HashMap$Node}, {@code byte[]}. */
  public String name() {
    return name;
  }

  public @Nullable HeapClass superclass() {
    return superclass;
  }

  /** The defining loader, or {@link HeapDump#NONE} for the boot loader. */
  public int loader() {
    return loader;
  }

  public boolean isArray() {
    return elementType != null;
  }

  public boolean isObjectArray() {
    return elementType == BasicType.OBJECT;
  }

  /** The declared fields, instance and static. */
  public List<HeapField> fields() {
    return fields;
  }

  /** The nearest declaration of that name, here or in a superclass. */
  public @Nullable HeapField field(String name) {
    return field(name, field -> true);
  }

  @Nullable HeapField field(String name, Predicate<HeapField> filter) {
    for (HeapClass type = this; type != null; type = type.superclass) {
      for (HeapField field : type.fields) {
        if (field.name().equals(name) && filter.test(field)) {
          return field;
        }
      }
    }
    return null;
  }

  /** Looks at superclasses only, as a dump records no interfaces. */
  public boolean isOrExtends(String className) {
    for (HeapClass type = this; type != null; type = type.superclass) {
      if (type.name.equals(className)) {
        return true;
      }
    }
    return false;
  }

  boolean isOrExtends(HeapClass other) {
    for (HeapClass type = this; type != null; type = type.superclass) {
      if (type == other) {
        return true;
      }
    }
    return false;
  }

  @Override
  public String toString() {
    return name;
  }

  @Nullable BasicType elementType() {
    return elementType;
  }

  Shape instanceShape() {
    return instanceShape;
  }

  /** The static fields, and the references to the loader, the superclass and class data. */
  Shape ownShape() {
    return ownShape;
  }

  void declare(List<HeapField> fields, Shape instanceShape, Shape ownShape) {
    this.fields = List.copyOf(fields);
    this.instanceShape = instanceShape;
    this.ownShape = ownShape;
  }

  void link(int object, int loader) {
    this.object = object;
    this.loader = loader;
  }
}
