package io.leakchaser.tracker.walk;

import io.leakchaser.tracker.graph.HeapClass;
import io.leakchaser.tracker.graph.HeapField;
import io.leakchaser.tracker.graph.HeapGraph;
import io.leakchaser.tracker.graph.Layout;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The classes that walks have met, and where their fields lie. It is kept from walk to walk. */
final class LiveClasses {
  final ClassFields reader;
  final Layout layout;
  final List<HeapClass> all = new ArrayList<>();
  final List<HeapField> fields = new ArrayList<>();

  /** The names of the classes that are a Map or a Collection. */
  final Set<String> collections = new HashSet<>();

  private final @Nullable ClassLoader ours;
  private final Map<String, String> names = new HashMap<>();
  private @Nullable LiveClass[] index = new LiveClass[1 << 11];

  /** For each field, its offset or, for a static, the key by which it is read. */
  private long[] places = new long[1 << 12];

  /** The first letter of each field's descriptor. */
  private char[] sorts = new char[places.length];

  /** The classes of the given loader, and of loaders that it defines, are the agent's. */
  LiveClasses(ClassFields reader, @Nullable ClassLoader ours) {
    this.reader = reader;
    this.ours = ours;
    layout = RawAccess.layout();
  }

  private boolean isOurs(Class<?> type) {
    ClassLoader loader = type.getClassLoader();
    return ours != null && loader != null && (loader == ours || isOurs(loader.getClass()));
  }

  long place(int field) {
    return places[field];
  }

  char sort(int field) {
    return sorts[field];
  }

  LiveClass get(int number) {
    return (LiveClass) all.get(number);
  }

  LiveClass of(Class<?> type) {
    int hash = System.identityHashCode(type);
    for (LiveClass known = index[hash & (index.length - 1)]; known != null; known = known.next) {
      if (known.hash == hash && known.type.refersTo(type)) {
        return known;
      }
    }
    return add(type);
  }

  private LiveClass add(Class<?> type) {
    Class<?> parent = type.getSuperclass();
    LiveClass superclass = parent == null ? null : of(parent);
    LiveClass added = new LiveClass(all.size(), type, superclass, isOurs(type));
    all.add(added);
    if (Map.class.isAssignableFrom(type) || Collection.class.isAssignableFrom(type)) {
      collections.add(added.name());
    }
    if (all.size() > index.length) {
      index = new LiveClass[4 * index.length];
      for (HeapClass each : all) {
        enter((LiveClass) each);
      }
    } else {
      enter(added);
    }
    return added;
  }

  private void enter(LiveClass type) {
    int slot = type.hash & (index.length - 1);
    type.next = index[slot];
    index[slot] = type;
  }

  /** Most classes have no instance, so instance fields are read only when one is met. */
  LiveClass ofInstance(Object instance) {
    LiveClass type = of(instance.getClass());
    if (type.bytes == 0) {
      layOut(type, instance.getClass());
    }
    return type;
  }

  /** The numbers of its static reference fields. */
  int[] staticsOf(LiveClass type, Class<?> loaded) {
    if (type.statics == null) {
      int first = fields.size();
      if (!declare(type, loaded, true)) {
        return LiveClass.NO_FIELDS;
      }
      int[] statics = new int[fields.size() - first];
      for (int i = 0; i < statics.length; i++) {
        statics[i] = first + i;
      }
      type.statics = statics;
    }
    return type.statics;
  }

  private void layOut(LiveClass type, Class<?> loaded) {
    if (type.isArray()) {
      type.bytes = bytesOf(loaded.getName().charAt(1));
      return;
    }
    int bytes = layout.headerBytes();
    if (type.superclass() instanceof LiveClass superclass) {
      if (superclass.bytes == 0) {
        layOut(superclass, loaded.getSuperclass());
      }
      type.references = superclass.references;
      type.offsets = superclass.offsets;
      type.longs = superclass.longs;
      bytes = superclass.bytes;
    }
    int first = fields.size();
    declare(type, loaded, false);
    for (int field = first; field < fields.size(); field++) {
      int offset = (int) places[field];
      bytes = Math.max(bytes, offset + bytesOf(sorts[field]));
      if (sorts[field] == 'J') {
        type.longs = with(type.longs, offset);
      } else if (fields.get(field).isReference() && isFollowed(loaded, fields.get(field).name())) {
        type.references = with(type.references, field);
        type.offsets = with(type.offsets, offset);
      }
    }
    type.findSpecialFields(loaded);
    type.bytes = bytes;
  }

  private static boolean isFollowed(Class<?> declarer, String field) {
    return switch (declarer.getName()) {
      // Of a class object's own fields, only two can keep the application's objects.
      case "java.lang.Class" -> field.equals("classValueMap") || field.equals("classData");
      case "java.lang.ref.Reference" -> field.equals("queue") || field.equals("next");
      case "java.lang.ref.Finalizer" -> false;
      // Without its short cuts, a skip list is a chain.
      case "java.util.concurrent.ConcurrentSkipListMap$Index" -> !field.equals("right");
      default -> true;
    };
  }

  private static int[] with(int[] numbers, int another) {
    int[] more = Arrays.copyOf(numbers, numbers.length + 1);
    more[numbers.length] = another;
    return more;
  }

  private int bytesOf(char sort) {
    return switch (sort) {
      case 'J', 'D' -> 8;
      case 'I', 'F' -> 4;
      case 'S', 'C' -> 2;
      case 'B', 'Z' -> 1;
      default -> layout.referenceBytes();
    };
  }

  /** Adds a class's instance fields, or those of its statics that are references, if it can. */
  private boolean declare(LiveClass type, Class<?> loaded, boolean statics) {
    ClassFields.Declared declared = reader.of(loaded, statics);
    if (declared == null) {
      return false;
    }
    int first = fields.size();
    for (int i = 0; i < declared.names().length; i++) {
      char sort = declared.sorts()[i];
      boolean reference = sort == 'L' || sort == '[';
      String name = declared.names()[i];
      long place = statics ? declared.keys()[i] : offsetOf(loaded, name, declared.names());
      if (statics ? reference : place >= 0) {
        int number = fields.size();
        if (number == places.length) {
          places = Arrays.copyOf(places, 2 * number);
          sorts = Arrays.copyOf(sorts, 2 * number);
        }
        places[number] = place;
        sorts[number] = sort;
        String known = names.putIfAbsent(name, name);
        fields.add(new HeapField(number, type, known == null ? name : known, statics, reference));
      }
    }
    if (fields.size() > first) {
      List<HeapField> both = new ArrayList<>(type.fields());
      both.addAll(fields.subList(first, fields.size()));
      type.declare(both);
    }
    return true;
  }

  /** Negative for a name that an obfuscator gave to several fields, as offsets go by name alone. */
  private long offsetOf(Class<?> type, String name, String[] siblings) {
    int uses = 0;
    for (String other : siblings) {
      uses += other.equals(name) ? 1 : 0;
    }
    return uses == 1 ? RawAccess.UNSAFE.objectFieldOffset(type, name) : -1;
  }

  /** Readies the classes for another walk, and returns how many of them have been unloaded. */
  int unlink() {
    int unloaded = 0;
    for (int number = 0; number < all.size(); number++) {
      LiveClass type = get(number);
      type.link(HeapGraph.NONE, HeapGraph.NONE);
      type.copied = 0;
      type.formsANet = false;
      type.linksItsMembers = false;
      type.membersMetTwice = 0;
      unloaded += type.type.refersTo(null) ? 1 : 0;
    }
    return unloaded;
  }
}
