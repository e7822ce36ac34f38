package io.leakchaser.tracker.graph;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** A class in a graph. Names are not unique, as several loaders may define the same one. */
public class HeapClass {
  private final int index;
  private final String name;
  private final @Nullable HeapClass superclass;
  private final boolean array;
  private final boolean objectArray;

  // Set while the graph is built: fields refer back to their class, and objects are numbered last.
  private List<HeapField> fields = List.of();

  private int object = HeapGraph.NONE;
  private int loader = HeapGraph.NONE;

  private @Nullable String stableName;
  private @Nullable String kind;
  private int roles;

  protected HeapClass(
      int index, String name, @Nullable HeapClass superclass, boolean array, boolean objectArray) {
    this.index = index;
    this.name = name;
    this.superclass = superclass;
    this.array = array;
    this.objectArray = objectArray;
  }

  /** The position in {@link HeapGraph#classes()}, which is after that of the superclass. */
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

  /** The defining loader, or {@link HeapGraph#NONE} for the boot loader. */
  public int loader() {
    return loader;
  }

  public boolean isArray() {
    return array;
  }

  public boolean isObjectArray() {
    return objectArray;
  }

  /** The declared fields, instance and static. */
  public List<HeapField> fields() {
    return fields;
  }

  /** The nearest declaration of that name, here or in a superclass. */
  public @Nullable HeapField field(String name, boolean isStatic) {
    for (HeapClass type = this; type != null; type = type.superclass) {
      for (int i = 0; i < type.fields.size(); i++) {
        HeapField field = type.fields.get(i);
        if (field.isStatic() == isStatic && field.name().equals(name)) {
          return field;
        }
      }
    }
    return null;
  }

  /** This class or the superclass whose name ends so, which also fits a shaded copy. */
  public @Nullable HeapClass endingIn(String nameEnd) {
    HeapClass type = this;
    while (type != null && !type.name.endsWith(nameEnd)) {
      type = type.superclass;
    }
    return type;
  }

  /** The name as {@link StableNames} gives it. */
  public String stableName() {
    if (stableName == null) {
      stableName = StableNames.stable(name);
    }
    return stableName;
  }

  /** The same for all classes that one generator makes. */
  public String kind() {
    if (kind == null) {
      kind = StableNames.withoutNumbers(stableName());
    }
    return kind;
  }

  /** What the rules on paths have found out about it; zero until then. */
  public int roles() {
    return roles;
  }

  public void setRoles(int roles) {
    this.roles = roles;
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

  public boolean isOrExtends(HeapClass other) {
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

  public void declare(List<HeapField> fields) {
    this.fields = List.copyOf(fields);
  }

  public void link(int object, int loader) {
    this.object = object;
    this.loader = loader;
  }
}
