package io.leakchaser.tracker.hprof;

import io.leakchaser.tracker.graph.HeapClass;
import io.leakchaser.tracker.graph.HeapField;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A class in a dump, with the places of its values in the file. */
public final class DumpedClass extends HeapClass {
  private final @Nullable DumpedClass superclass;
  private final @Nullable BasicType elementType;
  private Shape instanceShape = Shape.EMPTY;
  private Shape ownShape = Shape.EMPTY;

  DumpedClass(
      int index, String name, @Nullable DumpedClass superclass, @Nullable BasicType elementType) {
    super(index, name, superclass, elementType != null, elementType == BasicType.OBJECT);
    this.superclass = superclass;
    this.elementType = elementType;
  }

  @Override
  public @Nullable DumpedClass superclass() {
    return superclass;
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
    declare(fields);
    this.instanceShape = instanceShape;
    this.ownShape = ownShape;
  }
}
