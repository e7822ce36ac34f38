package io.leakchaser.instrumentation.regions;

import static org.objectweb.asm.Opcodes.ACC_FINAL;
import static org.objectweb.asm.Opcodes.ACC_PRIVATE;
import static org.objectweb.asm.Opcodes.ACC_STATIC;

import io.leakchaser.instrumentation.core.ClassFile;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.Type;

/**
 * Reads the supertypes and annotation types of a class from its loader's resources. A transformer
 * sees a class before they are loaded, and must not load them.
 */
final class Supertypes {
  private static final int MAX_CACHED = 1024;

  /**
   * A type's direct supertypes, its annotations, and those of each method that can be overridden.
   */
  private record Outline(
      List<String> parents, List<String> annotations, Map<String, List<String>> overridable) {}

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

  /** The annotations on the methods that this one overrides. */
  List<String> annotationsOverridden(ClassFile file, ClassFile.Method method, ClassLoader loader) {
    List<String> annotations = new ArrayList<>();
    String signature = signature(method);
    for (Outline outline : outlines(file, loader).values()) {
      annotations.addAll(outline.overridable().getOrDefault(signature, List.of()));
    }
    return annotations;
  }

  List<String> annotationsOn(String type, ClassLoader loader) {
    return outline(type, loader).annotations();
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
      if (outline.overridable().containsKey(signature(method))) {
        return true;
      }
    }
    return false;
  }

  private void collect(String name, ClassLoader loader, Map<String, Outline> found) {
    if (name.equals("java/lang/Object") || found.containsKey(name)) {
      return;
    }
    Outline outline = outline(name, loader);
    found.put(name, outline);
    for (String parent : outline.parents()) {
      collect(parent, loader, found);
    }
  }

  private Outline outline(String name, ClassLoader loader) {
    String key = System.identityHashCode(loader) + name;
    Outline outline = cache.get(key);
    if (outline == null) {
      outline = read(name, loader);
      if (cache.size() >= MAX_CACHED) {
        cache.clear();
      }
      cache.put(key, outline);
    }
    return outline;
  }

  private static Outline read(String name, ClassLoader loader) {
    try (InputStream in = loader.getResourceAsStream(name + ".class")) {
      ClassFile file = new ClassFile(Objects.requireNonNull(in).readAllBytes(), false);
      Map<String, List<String>> overridable = new HashMap<>();
      for (ClassFile.Method method : file.methods) {
        if (!method.is(ACC_STATIC | ACC_PRIVATE | ACC_FINAL) && !method.isConstructor()) {
          // Overloads can share a signature.
          String signature = signature(method);
          List<String> all = new ArrayList<>(AnnotationTypes.onMethod(file, method));
          all.addAll(overridable.getOrDefault(signature, List.of()));
          overridable.put(signature, List.copyOf(all));
        }
      }
      return new Outline(
          parents(file.reader), AnnotationTypes.onClass(file), Map.copyOf(overridable));
    } catch (IOException | RuntimeException e) {
      // Generated classes have no class file. The class that is being rewritten must get its edits
      // all the same.
      return new Outline(List.of(), List.of(), Map.of());
    }
  }

  static List<String> parents(ClassReader reader) {
    List<String> parents = new ArrayList<>(List.of(reader.getInterfaces()));
    if (reader.getSuperName() != null) {
      parents.add(reader.getSuperName());
    }
    return parents;
  }
}
