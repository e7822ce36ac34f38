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

  /** A type, its direct supertypes, and the methods that a subtype can override. */
  record Outline(String name, List<String> parents, Set<String> overridable) {}

  /** Keyed by the loader's hash, which keeps no loader alive. */
  private final Map<String, Outline> cache = new ConcurrentHashMap<>();

  /** Leaves out the parameters' types, which differ where a method overrides a generic one. */
  static String signature(ClassFile.Method method) {
    return method.name() + "/" + Type.getArgumentCount(method.descriptor());
  }

  /** All supertypes but Object, by name. One with no class file seems to have nothing in it. */
  Map<String, Outline> of(ClassFile file, ClassLoader loader) {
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
      ClassFile file = new ClassFile(new ClassReader(in), false);
      Set<String> overridable = new HashSet<>();
      for (ClassFile.Method method : file.methods) {
        if (!method.is(ACC_STATIC | ACC_PRIVATE | ACC_FINAL)) {
          overridable.add(signature(method));
        }
      }
      return new Outline(name, parents(file.reader), Set.copyOf(overridable));
    } catch (IOException | RuntimeException e) {
      // Generated classes have no class file, and the class at hand must still get its hooks.
      return new Outline(name, List.of(), Set.of());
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
