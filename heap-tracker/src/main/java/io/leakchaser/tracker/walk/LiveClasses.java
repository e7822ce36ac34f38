package io.leakchaser.tracker.walk;

import io.leakchaser.tracker.graph.HeapField;
import io.leakchaser.tracker.graph.Layout;
import io.leakchaser.tracker.walk.NativeView.DeclaredField;
import java.lang.ref.Reference;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The classes that one walk has met, and where their fields lie. */
final class LiveClasses {
  private final Function<Class<?>, @Nullable List<DeclaredField>> declarations;
  private final Layout layout;
  private final IdentityHashMap<Class<?>, LiveClass> byType = new IdentityHashMap<>();
  private final List<LiveClass> classes = new ArrayList<>();
  private final List<HeapField> fields = new ArrayList<>();
  private int[] offsets = new int[1 << 10];

  /** The first letter of each field's descriptor. */
  private final StringBuilder sorts = new StringBuilder();

  LiveClasses(Function<Class<?>, @Nullable List<DeclaredField>> declarations, Layout layout) {
    this.declarations = declarations;
    this.layout = layout;
  }

  List<LiveClass> all() {
    return classes;
  }

  List<HeapField> fields() {
    return fields;
  }

  int offset(int field) {
    return offsets[field];
  }

  char sort(int field) {
    return sorts.charAt(field);
  }

  @Nullable LiveClass find(Class<?> type) {
    return byType.get(type);
  }

  LiveClass of(Class<?> type) {
    LiveClass known = byType.get(type);
    if (known == null) {
      Class<?> parent = type.getSuperclass();
      LiveClass superclass = parent == null ? null : of(parent);
      known = new LiveClass(classes.size(), type, superclass);
      classes.add(known);
      byType.put(type, known);
      known.statics = declare(known, true).stream().mapToInt(HeapField::number).toArray();
    }
    return known;
  }

  /** Most classes have no instance, so instance fields are read only when one is met. */
  LiveClass ofInstance(Object instance) {
    LiveClass type = of(instance.getClass());
    if (type.instanceBytes == 0) {
      layOut(type);
    }
    return type;
  }

  private void layOut(LiveClass type) {
    IntStream.Builder references = IntStream.builder();
    int bytes = layout.headerBytes();
    if (type.superclass() instanceof LiveClass superclass) {
      if (superclass.instanceBytes == 0) {
        layOut(superclass);
      }
      Arrays.stream(superclass.references).forEach(references);
      bytes = superclass.instanceBytes;
    }
    for (HeapField field : declare(type, false)) {
      bytes = Math.max(bytes, offset(field.number()) + bytesOf(sort(field.number())));
      boolean weak =
          type.type == Reference.class
              && (field.name().equals("referent") || field.name().equals("discovered"));
      if (field.isReference() && !weak) {
        references.add(field.number());
      }
    }
    type.references = references.build().toArray();
    type.instanceBytes = bytes;
  }

  int bytesOf(char sort) {
    return switch (sort) {
      case 'J', 'D' -> 8;
      case 'I', 'F' -> 4;
      case 'S', 'C' -> 2;
      case 'B', 'Z' -> 1;
      default -> layout.referenceBytes();
    };
  }

  /** Adds a class's instance fields, or those of its statics that are references. */
  private List<HeapField> declare(LiveClass type, boolean statics) {
    List<DeclaredField> declared = type.isArray() ? null : declarations.apply(type.type);
    if (declared == null || declared.isEmpty()) {
      return List.of();
    }
    List<HeapField> added = new ArrayList<>();
    Set<String> names = new HashSet<>();
    Set<String> repeated = new HashSet<>();
    for (DeclaredField field : declared) {
      if (!names.add(field.name())) {
        repeated.add(field.name());
      }
    }
    for (DeclaredField field : declared) {
      char sort = field.descriptor().charAt(0);
      boolean reference = sort == 'L' || sort == '[';
      // Obfuscators give fields of different types one name, and offsets go by name alone.
      if (field.isStatic() == statics
          && (reference || !statics)
          && !repeated.contains(field.name())) {
        int number = fields.size();
        if (number == offsets.length) {
          offsets = Arrays.copyOf(offsets, 2 * number);
        }
        offsets[number] = (int) RawAccess.offset(type.type, field.name());
        sorts.append(sort);
        fields.add(new HeapField(number, type, field.name(), statics, reference));
        added.add(fields.get(number));
      }
    }
    if (!added.isEmpty()) {
      List<HeapField> all = new ArrayList<>(type.fields());
      all.addAll(added);
      type.declare(all);
    }
    return added;
  }
}
