package io.leakchaser.instrumentation;

import static org.objectweb.asm.Opcodes.ACC_FINAL;
import static org.objectweb.asm.Opcodes.ACC_PRIVATE;
import static org.objectweb.asm.Opcodes.ACC_STATIC;

import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.Type;

/**
 * Reads the supertypes of a class from its loader's resources. A transformer sees a class before
 * they are loaded, and must not load them.
 */
final class Supertypes {
  private static final int MAX_CACHED = 1024;

  /** A type's direct supertypes, its methods that can be overridden, and the annotated handlers. */
  private record Outline(List<String> parents, Set<String> overridable, Set<String> handlers) {}

  /** Keyed by the loader's hash, which keeps no loader alive. */
  private final Map<String, Outline> cache = new ConcurrentHashMap<>();

  /** Leaves out the parameters' types, which differ where a method overrides a generic one. */
  private static String signature(ClassFile.Method method) {
    return method.name() + "/" + Type.getArgumentCount(method.descriptor());
  }

  /** All supertypes but Object, by name. One with no class file seems to have nothing in it. */
  Set<String> of(ClassFile file, ClassLoader loader) {
    return outlines(file, loader).keySet();
  }

  /** Whether the method overrides one that a framework's annotation makes a handler. */
  boolean inheritsHandler(ClassFile file, ClassFile.Method method, ClassLoader loader) {
    for (Outline outline : outlines(file, loader).values()) {
      if (outline.handlers().contains(signature(method))) {
        return true;
      }
    }
    return false;
  }

  private Map<String, Outline> outlines(ClassFile file, ClassLoader loader) {
    Map<String, Outline> found = new HashMap<>();
    for (String parent : parents(file.reader)) {
      collect(parent, loader, found);
    }
    return found;
  }

  /** Whether {@code type} declares or inherits a method that {@code method} overrides. */
  boolean isOverridden(String type, ClassFile.Method method, ClassLoader loader) {
    Map<String, Outline> lineage = new HashMap<>();
    collect(type, loader, lineage);
    for (Outline outline : lineage.values()) {
      if (outline.overridable().contains(signature(method))) {
        return true;
      }
    }
    return false;
  }

  private void collect(String name, ClassLoader loader, Map<String, Outline> found) {
    if (name.equals("java/lang/Object") || found.containsKey(name)) {
      return;
    }
    String key = System.identityHashCode(loader) + name;
    Outline outline = cache.get(key);
    if (outline == null) {
      outline = read(name, loader);
      if (cache.size() >= MAX_CACHED) {
        cache.clear();
      }
      cache.put(key, outline);
    }
    found.put(name, outline);
    for (String parent : outline.parents()) {
      collect(parent, loader, found);
    }
  }

  private static Outline read(String name, ClassLoader loader) {
    try (InputStream in = loader.getResourceAsStream(name + ".class")) {
      ClassFile file = new ClassFile(Objects.requireNonNull(in).readAllBytes(), false);
      Set<String> overridable = new HashSet<>();
      Set<String> handlers = new HashSet<>();
      RegionAnnotations annotations = new RegionAnnotations(file).read();
      for (int i = 0; i < file.methods.size(); i++) {
        ClassFile.Method method = file.methods.get(i);
        if (!method.is(ACC_STATIC | ACC_PRIVATE | ACC_FINAL)) {
          overridable.add(signature(method));
          if (annotations.isHandler(i)) {
            handlers.add(signature(method));
          }
        }
      }
      return new Outline(parents(file.reader), Set.copyOf(overridable), Set.copyOf(handlers));
    } catch (IOException | RuntimeException e) {
      // Generated classes have no class file, and the class at hand must still get its hooks.
      return new Outline(List.of(), Set.of(), Set.of());
    }
  }

  private static List<String> parents(ClassReader reader) {
    List<String> parents = new ArrayList<>(List.of(reader.getInterfaces()));
    if (reader.getSuperName() != null) {
      parents.add(reader.getSuperName());
    }
    return parents;
  }
}
